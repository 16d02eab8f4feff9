"""Search. `passages` ranks the library's chunks, and `matching` only narrows a list."""

from cruxmap.corpus.search.rows import matching

__all__ = ["matching"]
