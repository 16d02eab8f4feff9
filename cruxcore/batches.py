"""Working through many things a few at a time. `itertools.batched` needs Python 3.12."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

_T = TypeVar("_T")


def batched(items: Iterable[_T], size: int) -> Iterator[list[_T]]:
    """The items in order, in lists of this size but for the last."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
