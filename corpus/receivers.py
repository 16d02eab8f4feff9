"""What the corpus does when papers change: one receiver for each signal, so the order is plain."""

from typing import Any

from corpus.citations import rechecking
from corpus.ingest import private_drafts
from corpus.search import indexing
from corpus.services import merging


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
