from django import template

from cruxmap.corpus import newer_versions
from cruxmap.jobs.models import Job
from cruxmap.papers import notices
from cruxmap.papers.models import Notice, Paper

register = template.Library()


@register.simple_tag
def news_of(paper: Paper) -> list[tuple[Notice, Job | None]]:
    """Each standing notice, with the job that fetches its version if somebody has asked."""
    standing = notices.found().filter(identifier__paper=paper, settled=False)
    return [(notice, newer_versions.jobs_for(notice).first()) for notice in standing]
