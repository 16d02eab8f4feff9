"""What a paper's page says of a purge."""

from django import template

from corpus.services import documents
from papers.models import Paper

register = template.Library()
register.simple_tag(documents.last_purge, name="last_purge")


@register.filter
def full_text_state(paper: Paper) -> str:
    """A purged text is stored as missing, so that nothing fetches it again unasked."""
    purged = paper.full_text == Paper.FullText.MISSING and documents.last_purge(paper)
    return "Purged by an admin" if purged else paper.get_full_text_display()
