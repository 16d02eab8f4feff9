"""Argdown's lines, with comments and data blocks taken out, and the wording within a line."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from cruxcore.errors import Invalid
from cruxcore.text.normalize import one_line

_LINK = r"\[(?P<words>[^\[\]\n]{1,500})\]\((?P<address>[^)\n]{1,2000})\)"
# What may hold slashes or braces that start nothing: an escape, an address, a title.
_PIECE = re.compile(
    rf"\\.|(?<=\w)://\S*[^\s{{]|{_LINK}|\[[^\[\]\n]{{1,500}}\]|<[^<>\n!_+-][^<>\n]{{0,500}}>"
    r"|(?P<mark>//|/\*|<!--|\{|\n)"
)
_COMMENT_ENDS = {"/*": "*/", "<!--": "-->"}
_IN_DATA = re.compile(r'"(?:\\.|[^"\\\n])*+"|(?<=[:,\[] )\'[^\'\n]*\'|[{}]')
_TAG = r"(?<![\\\w])#(?:\([^()]{1,200}\)|[\w-]+)"
_SYMBOLS = {"~": "¬", "A": "∀", "E": "∃", "->": "→", "<->": "↔", "^": "∧", "v": "∨", "<>": "◇"}
_INLINE = re.compile(
    rf"\\(?P<escaped>.)|@\[(?P<statement>[^\]]{{1,500}})\]|@<(?P<argument>[^>]{{1,500}})>|{_LINK}"
    rf"|(?<!\w)\.(?P<symbol>{'|'.join(map(re.escape, _SYMBOLS))})\."
    r"|(?<!\w)(?P<stress>\*\*|__|\*|_)(?P<stressed>\S(?:\\.|[^\\]){0,500}?)(?<=\S)(?P=stress)(?!\w)"
)


@dataclass
class Line:
    number: int
    text: str = ""
    # Only a block that is JSON has a value here. Any other is None, as it is only counted.
    data: list[Any] = field(default_factory=list)
    comments: int = 0


def split(text: str) -> Iterator[Line]:
    """A comment or a data block that runs on for several lines belongs to its first."""
    line, at, number = Line(1), 0, 1
    while piece := _PIECE.search(text, at):
        mark = piece["mark"]
        line.text += text[at : piece.start() if mark else piece.end()]
        at = piece.end()
        if mark == "{":
            value, at = _data(text, piece.start(), number)
            line.data.append(value)
        elif mark and mark != "\n":
            at = _comment_end(text, mark, at, number)
            line.comments += 1
        number += text.count("\n", piece.start(), at)
        if mark == "\n":
            yield line
            line = Line(number)
    line.text += text[at:]
    yield line


def _comment_end(text: str, mark: str, at: int, number: int) -> int:
    closing = _COMMENT_ENDS.get(mark)
    end = text.find(closing or "\n", at)
    if end < 0 and closing:
        raise Invalid(f"line {number}: the comment is never closed with {closing}")
    return len(text) if end < 0 else end + len(closing or "")


def _data(text: str, start: int, number: int) -> tuple[Any, int]:
    depth = 0
    for piece in _IN_DATA.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        if not depth:
            block = text[start : piece.end()]
            with suppress(ValueError, RecursionError):
                return json.loads(block), piece.end()
            if '"cruxmap"' in block:
                raise Invalid(f"line {number}: the data that Cruxmap wrote is no longer JSON")
            return None, piece.end()
    raise Invalid(f"line {number}: the data is never closed with }}. For a plain brace, write \\{{")


def wording(text: str) -> tuple[str, list[str]]:
    """The plain words, and the tags that close them. A tag within a sentence is a word of it."""
    text = one_line(text)
    tags: list[str] = []
    end = len(text)
    for tag in reversed(list(re.finditer(_TAG, text))):
        if text[tag.end() : end].strip():
            break
        tags.append(tag[0])
        end = tag.start()
    return one_line(_INLINE.sub(_plain, text[:end])), tags


def _plain(found: re.Match[str]) -> str:
    if found["stress"]:
        return _INLINE.sub(_plain, found["stressed"])
    if found["address"]:
        is_inside = found["address"].startswith("#")
        return found["words"] if is_inside else f"{found['words']} ({found['address']})"
    return found["escaped"] or found["statement"] or found["argument"] or _SYMBOLS[found["symbol"]]
