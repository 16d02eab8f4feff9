"""The paper that an address names."""

from django.http import Http404

from cruxmap.papers import library
from cruxmap.papers.models import Paper


def paper_or_404(citekey: str) -> Paper:
    paper = library.by_citekey(citekey)
    if not paper:
        raise Http404
    return paper
