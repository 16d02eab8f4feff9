from django import template

from corpus.services import newer_versions
from cruxcore.jobs.models import Job
from papers.models import Notice, Paper
from papers.services import notices

register = template.Library()


@register.simple_tag
def news_of(paper: Paper) -> list[tuple[Notice, Job | None]]:
    """Each standing notice, with the job that fetches its version if somebody has asked."""
    standing = notices.found().filter(identifier__paper=paper, settled=False)
    return [(notice, newer_versions.jobs_for(notice).first()) for notice in standing]
