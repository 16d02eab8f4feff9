"""The numbered entries of Kialo's text export (__init__.py gives their meaning).

A claim may run over several lines, and those may start with a number too. A line that says Pro, Con
or Thesis always starts an entry. Any other does so only where its number is the next one due.
"""

import re
from dataclasses import dataclass, field

from cruxcore import limits
from cruxcore.errors import Invalid

TITLE = re.compile(r"(?i)discussion\s+title\s*:(.*)")
NUMBERED = re.compile(
    r"(?i)([0-9]{1,6}(?:\.[0-9]{1,6})*)(?:\.?\s*(pro|con|thesis)\s*:|\.(?:\s|$))\s*(.*)"
)


@dataclass
class Entry:
    line: int
    number: str
    stance: str
    lines: list[str]

    @property
    def parent(self) -> str:
        return self.number.rpartition(".")[0]

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.lines).split())


@dataclass
class Outline:
    title: str = ""
    # What stands before the first entry, and the list of sources after the last.
    around: list[str] = field(default_factory=list)
    entries: dict[str, Entry] = field(default_factory=dict)


def lines_of(text: str) -> list[str]:
    return [line.strip().lstrip("\ufeff") for line in re.split(r"\r\n|\r|\n", text)]


def parse(text: str) -> Outline:
    """Raises `Invalid` with the line and the cause."""
    lines, outline = lines_of(text), Outline()
    numbered = {
        at: Entry(at, found[1], (found[2] or "").lower(), [found[3]])
        for at, line in enumerate(lines, 1)
        if (found := NUMBERED.fullmatch(line))
    }
    following = dict(zip(numbered, list(numbered.values())[1:], strict=False))
    last = max(numbered, default=0)
    current, listed = outline.around, ""
    for at, line in enumerate(lines, 1):
        entry = numbered.get(at)
        if entry and _starts(entry, following.get(at), outline.entries, listed):
            _add(entry, outline.entries)
            current, listed = entry.lines, ""
        elif title := TITLE.fullmatch(line):
            if outline.title or outline.entries:
                raise Invalid(f"line {at}: a second discussion starts; give each its own file")
            outline.title = title[1].strip()
        elif line:
            if at > last and line.lower() == "sources:" and not lines[at - 2]:
                current = outline.around
            current.append(line)
            listed = entry.number if entry else listed
    return outline


def _starts(entry: Entry, following: Entry | None, entries: dict[str, Entry], listed: str) -> bool:
    """`listed` is the last number of a list inside the text that is being read."""
    if entry.stance:
        return True
    if entry.number in entries:
        return False
    if following and following.stance and following.parent == entry.number:
        return True
    place = int(entry.number.rpartition(".")[2])
    before = f"{entry.parent}.{place - 1}".lstrip(".")
    if before == listed:
        return False
    return before in entries if place > 1 else not entry.parent or entry.parent in entries


def _add(entry: Entry, entries: dict[str, Entry]) -> None:
    if entry.number.count(".") >= limits.MAP_NESTING:
        raise Invalid(f"line {entry.line}: it is {limits.too_deep(limits.MAP_NESTING)}")
    if len(entries) >= limits.MAP_CLAIMS:
        raise Invalid(f"it has more than {limits.MAP_CLAIMS:,} claims")
    place = f"line {entry.line}: {entry.number}."
    if earlier := entries.get(entry.number):
        raise Invalid(f"{place} is the number of line {earlier.line} already")
    if entry.parent and entry.parent not in entries:
        raise Invalid(f"{place} belongs under {entry.parent}., which does not come before it")
    if entry.stance in ("pro", "con") and not entry.parent:
        raise Invalid(f"{place} is a {entry.stance.title()} with no claim above it")
    entries[entry.number] = entry
