"""Argdown, both ways: `lines` and `document` parse it, `reading` and `writing` translate."""

from cruxmap.claims.exchange.argdown.reading import looks_like, read
from cruxmap.claims.exchange.argdown.writing import write

__all__ = ["looks_like", "read", "write"]
