"""Getting the paper for a citekey in the URL, or a 404."""

from django.http import Http404

from papers.models import Paper
from papers.services import library


def paper_or_404(citekey: str) -> Paper:
    paper = library.by_citekey(citekey)
    if not paper:
        raise Http404
    return paper
