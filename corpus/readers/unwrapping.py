"""Find the paragraphs of plain text, which may be hard-wrapped, one to a line, or both.

A blank line ends a paragraph. Any other line end does too, unless there is evidence that the
line only wrapped there: it is as full as the wrapped lines around it, or stops in mid-sentence.
"""

import re
from itertools import pairwise

from papers.names import PARTICLE_IN_PROSE

ITEM = re.compile(r"\s*(?:[-*+•·▪◦‣–]|\[\^?\w{1,4}\]:?|\(?\d{1,3}[.)]|#{1,6})\s")
RULE = re.compile(r"\s*(?:[-=*_~] ?){3,}")
_STOP = re.compile(r"""[.!?:…。][)\]"'”’»]*\Z""")
_ADDRESS = re.compile(r"\s*<?(?:https?://|www\.|doi:)\S+\Z", re.IGNORECASE)
_AUTHOR = re.compile(r"\s*(?:[a-z]{2,3} ){0,2}[^\W\d_a-z][\w'’-]+, [A-Z]\.")
# A name such as "van Dijk" may begin a paragraph in lower case. "ten GPUs" continues a sentence.
_PARTICLE = re.compile(rf"(?!ten |bin )(?:{PARTICLE_IN_PROSE} ){{1,2}}[A-Z]")
_LAST_BULLET = re.compile(r"(?:^|\s)([-•*])\Z")
_RUN_ON_ENTRY = re.compile(rf"(https?://\S+) (?=[-•*] {_AUTHOR.pattern})")
_NARROWEST, _WIDEST = 25, 135
_LONGEST_ENTRY = 8


def paragraphs(text: str) -> list[list[str]]:
    """The lines of each paragraph, with single spaces. A ruled line is a paragraph of its own."""
    blocks = _blocks(text)
    usual = _width([line for block in blocks for line in block])
    found: list[list[str]] = []
    for block in blocks:
        lines, continued = _bullets_first(block)
        width = _width(lines) if len(lines) > 5 or not usual else usual
        found.append(lines[:1])
        for at, line in enumerate(lines[1:], 1):
            if at in continued or _continues(found[-1], line, width):
                found[-1].append(line)
            else:
                found.append([line])
    return [[" ".join(line.split()) for line in lines] for lines in found if lines]


def _blocks(text: str) -> list[list[str]]:
    text = "\n".join(line.rstrip() for line in text.expandtabs(4).split("\n")).strip("\n")
    blocks = [block.split("\n") for block in re.split(r"\n{2,}", text) if block]
    # Double spacing: every line stands alone, even in mid-sentence.
    alone = all(len(block) == 1 for block in blocks)
    if alone and sum(_mid_sentence(a[0], b[0]) for a, b in pairwise(blocks)) >= 3:
        return [re.split(r"\n+", block) for block in re.split(r"\n{4,}", text)]
    return blocks


def _mid_sentence(line: str, following: str) -> bool:
    return (
        _NARROWEST <= len(line) <= _WIDEST
        and not _STOP.search(line)
        and following.lstrip()[0].islower()
        and not _ADDRESS.match(following)
        and not _PARTICLE.match(following)
    )


def _width(lines: list[str]) -> int:
    """The column at which the lines were wrapped, or 0 if they were not."""
    wrapped = sorted(len(a) for a, b in pairwise(lines) if _mid_sentence(a, b))
    if not wrapped or len(wrapped) * 8 < len(lines):
        return 0
    width = wrapped[len(wrapped) * 9 // 10]
    longer = sum(len(line) > width * 1.25 and not _ADDRESS.match(line) for line in lines)
    return width if longer * 10 <= len(lines) else 0


def _continues(paragraph: list[str], line: str, width: int) -> bool:
    first, last = paragraph[0], paragraph[-1]
    if RULE.fullmatch(line) or RULE.fullmatch(last) or first.startswith("#"):
        return False
    full = 0 < width * 0.9 < len(last) + 1 + len(line.split()[0])
    stopped = bool(_STOP.search(last[-10:]))
    if ITEM.match(line):
        # A dash or a bracketed number may fall at the start of a wrapped line of prose.
        return full and not stopped and not ITEM.match(first) and last[-1].isalpha()
    if _ADDRESS.match(line):
        return not _ADDRESS.match(last) and (full or len(last) > 40 or bool(ITEM.match(first)))
    if _AUTHOR.match(line) and _indent(line) <= _indent(first):
        return last.endswith((",", "&", " and"))
    if len(paragraph) > 1 and _indent(line) != _indent(last):
        return full and not stopped and line.lstrip()[0].islower()
    if full or (ITEM.match(first) and _indent(line) > _indent(first)):
        return True
    # Lines that all begin in lower case are a list that has lost its bullets.
    if first.lstrip()[0].islower() and not width:
        return False
    return (len(last) >= 50 or width > 0) and (_mid_sentence(last, line) or last.endswith(","))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _bullets_first(block: list[str]) -> tuple[list[str], set[int]]:
    """Mend a list, copied from a web page, in which each bullet ends the line before its item.

    Returns the lines, and the numbers of those that continue an item.
    """
    runs: list[list[int]] = []
    for at, line in enumerate(block[:-1]):
        if _LAST_BULLET.search(line[-2:]) and not RULE.fullmatch(line):
            before = line[:-1].split()[-1:]
            if not before or _STOP.search(before[0][-10:]) or _ADDRESS.match(before[0]):
                if not runs or at - runs[-1][-1] > _LONGEST_ENTRY:
                    runs.append([])
                runs[-1].append(at)
    runs = [run for run in runs if len(run) >= 3]
    bullets = {at for run in runs for at in run}
    inside = {at for run in runs for at in range(run[0] + 1, run[-1] + 1)}
    lines: list[str] = []
    continued = set()
    for at, line in enumerate(block):
        line = line[:-1].rstrip() if at in bullets else line
        if not line:
            continue
        if at - 1 in bullets:
            line = f"{block[at - 1][-1]} {line.lstrip()}"
        elif at in inside and not ITEM.match(line):
            continued.add(len(lines))
        lines += _RUN_ON_ENTRY.sub("\\1\n", line).split("\n") if runs else [line]
    return lines, continued
