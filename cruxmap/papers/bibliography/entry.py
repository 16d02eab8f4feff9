"""What every bibliography format is written from, and read into."""

from dataclasses import dataclass
from typing import NamedTuple

from cruxmap.papers.record import Record


@dataclass(frozen=True)
class Entry:
    key: str
    record: Record
    tags: tuple[str, ...] = ()
    # The keys of papers merged into this one, which a manuscript may still cite.
    former_keys: tuple[str, ...] = ()


class Problem(NamedTuple):
    """Something in a file that could not be read as it stands. Lines count from 1."""

    line: int
    message: str


@dataclass(frozen=True)
class Parsed:
    """A file's entries in its own order, whether or not their keys are empty or repeated."""

    entries: tuple[Entry, ...] = ()
    problems: tuple[Problem, ...] = ()
