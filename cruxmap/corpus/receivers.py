"""What the corpus does when papers change: one receiver for each signal, so the order is plain."""

from typing import Any

from cruxmap.corpus import merging, private_drafts
from cruxmap.corpus.citations import rechecking
from cruxmap.corpus.search import indexing


def on_paper_changed(**change: Any) -> None:
    rechecking.on_paper_changed(**change)
    private_drafts.on_paper_changed(**change)
    indexing.on_paper_changed(**change)


def on_papers_merged(**change: Any) -> None:
    # The texts move first, and their chunks follow them.
    merging.on_papers_merged(**change)
    indexing.on_papers_merged(**change)


def on_papers_parted(**change: Any) -> None:
    merging.on_papers_parted(**change)
    indexing.on_papers_parted(**change)
