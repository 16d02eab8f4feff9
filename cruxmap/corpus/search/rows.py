"""Narrowing a list. Every word must begin some word of the row, whatever its case or accents."""

from typing import TYPE_CHECKING, TypeVar

from cruxmap import folding

# The processes that cut texts import this package, and have no other use for Django.
if TYPE_CHECKING:
    from django.db.models import Model, QuerySet

_Rows = TypeVar("_Rows", bound="QuerySet[Model]")
_MOST_WORDS = 30


def matching(rows: _Rows, query: str) -> _Rows:
    """Those of these papers or claims that hold all the query's words."""
    words = folding.words(query)[:_MOST_WORDS]
    if query.strip() and not words:
        return rows.none()
    for word in words:
        rows = rows.filter(search_text__contains=f" {word}")
    return rows
