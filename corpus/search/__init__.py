"""Search. `passages` ranks the library's chunks, and `matching` only narrows a list."""

from corpus.search.list_filter import matching

__all__ = ["matching"]
