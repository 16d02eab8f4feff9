"""Normalized titles, for matching works."""

from cruxcore.text import normalize
from papers.catalogues import markup


def title_key(title: str) -> str:
    """What two spellings of one title share. Cut short, as Postgres limits an index's entries."""
    return normalize.letters(markup.plain(title))[:300]


def is_distinctive(title: str) -> bool:
    """Whether a title is long enough that two works are unlikely to share it."""
    return len(normalize.words(title)) >= 4 and len(normalize.letters(title)) >= 20
