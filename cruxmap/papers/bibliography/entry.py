"""What every bibliography format is written from."""

from dataclasses import dataclass

from cruxmap.papers.record import Record


@dataclass(frozen=True)
class Entry:
    key: str
    record: Record
    tags: tuple[str, ...] = ()
