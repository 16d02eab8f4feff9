"""Titles as a way of knowing a work again."""

from cruxmap import folding
from cruxmap.papers.catalogues import markup


def title_key(title: str) -> str:
    """What two spellings of one title share. Cut short, as Postgres limits an index's entries."""
    return folding.letters(markup.plain(title))[:300]


def is_distinctive(title: str) -> bool:
    """Whether a title is long enough that two works are unlikely to share it."""
    return len(folding.words(title)) >= 4 and len(folding.letters(title)) >= 20
