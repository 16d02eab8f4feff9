"""Narrowing a list. Every word must begin some word of the row, whatever its case or accents.

A paper is also found by an identifier or a key.
"""

from typing import TYPE_CHECKING, TypeVar

from cruxcore.text import normalize

# The processes that cut texts import this package, and have no other use for Django.
if TYPE_CHECKING:
    from django.db.models import Model, QuerySet

_Rows = TypeVar("_Rows", bound="QuerySet[Model]")
_MOST_WORDS = 30


def matching(rows: _Rows, query: str) -> _Rows:
    """Those of these papers or claims that hold all the query's words."""
    from corpus.search import identified
    from papers.models import Paper

    words = normalize.words(query)[:_MOST_WORDS]
    if query.strip() and not words:
        return rows.none()
    found = rows
    for word in words:
        found = found.filter(search_text__contains=f" {word}")
    named = identified.papers(query, by_start=True) if rows.model is Paper else []
    return found | rows.filter(pk__any=named) if named else found
