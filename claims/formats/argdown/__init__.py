"""Argdown, both ways: `lines` and `document` parse it, `reading` and `writing` translate."""

from claims.formats.argdown.reading import looks_like, read
from claims.formats.argdown.writing import write

__all__ = ["looks_like", "read", "write"]
