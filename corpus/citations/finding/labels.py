"""Marks that point to an entry: "[2, 5-7]", "[Smi20]", "[^a]", raised digits, "Papers 6 and 7"."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from corpus.citations.finding.marked_text import Sheet
from corpus.citations.mention import Form

_BRACKET = re.compile(r"\[([^\[\]]{1,120})\](?:\s?[–-]\s?\[(\d{1,3})\])?")
_RAISED = re.compile(r"(?<=\S)[⁰¹²³⁴-⁹]{1,3}(?:[,˒⁻–-][⁰¹²³⁴-⁹]{1,3}){0,20}")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
_NUMBERS = r"\d{1,3}(?:(?:\s?[,–-]\s?|,?\s(?:and|&|to|through)\s)#?\d{1,3}){0,20}"
_ROUND = re.compile(rf"(?<=\s)\(({_NUMBERS})\)")
_WORDED = re.compile(
    r"\b([Pp]aper|[Ss]tud(?:y|ie)|[Aa]rticle|[Rr]eading|[Bb]ook|[Ss]ource|[Rr]ef(?:erence)?)"
    rf"s?\.?\s#?({_NUMBERS})(?![\d%]|[.,]\d)"
)
_RANGE = re.compile(r"(\d{1,3})(?:\s?(?:[–—−-]{1,2}|to|through)\s?#?(\d{1,3}))?")
_LOCATOR = re.compile(
    r"(?i)[,;]\s?(?:pp?\b|ch|sec|thm|theorem|lemma|prop|fig|table|eq|app|§).{0,60}"
    r"|\A(?:see|e\.g\.,?|cf\.)\s"
)
_MATHEMATICS = re.compile(r"(?:[∈=×⊂⊆∼]|\b(?:interval|range|shape|array|vector|list))\s?\Z")
# What is raised after a unit, a variable or a number is a power.
_BASE = re.compile(r"(?:\d|(?<![^\W\d])(?:[^\W\d]|[ckmnµ]m|ft|mc|sin|cos))\Z")
_COUNTED = re.compile(r"(?i)\b(?:eqs?|eqn|equations?|steps?|examples?|formula|items?)\.?\s\Z")
_WIDEST_RANGE = 40
_MOST_IN_A_NOTE = 12
_WIDEST_GAP = 600


def mark(sheet: Sheet) -> None:
    if not sheet.labels:
        return
    before = len(sheet.mentions)
    for match in _BRACKET.finditer(sheet.text):
        _point(sheet, match, _bracketed(sheet, match))
    for match in _RAISED.finditer(sheet.text):
        if not _BASE.search(sheet.before(match.start(), 5)):
            _point(sheet, match, list(_numbers(match[0].translate(_LOWERED))))
    # Round brackets also number equations and clauses, so they count only where nothing else does.
    if len(sheet.mentions) == before:
        for match in _round_marks(sheet):
            _point(sheet, match, list(_numbers(match[1])))
    for match in _WORDED.finditer(sheet.text):
        kind = match[1].lower().replace("studie", "study")
        prefix = "" if kind.startswith("ref") else f"{kind} "
        _point(sheet, match, [prefix + number for number in _numbers(match[2])])


def _round_marks(sheet: Sheet) -> list[re.Match[str]]:
    """Those that end a clause; and those within one too, once the text shows that it cites so."""
    marks = [
        match
        for match in _ROUND.finditer(sheet.text)
        if re.search(r"\w\s\Z", lead := sheet.before(match.start(), 14))
        and not _COUNTED.search(lead)
    ]
    closing = [match for match in marks if sheet.after(match.end(), 1) in ("", ".", ",", ";")]
    return marks if len(closing) > max(1, len(marks) / 2) else closing


def _bracketed(sheet: Sheet, match: re.Match[str]) -> list[str]:
    inside = _LOCATOR.sub("", " ".join(match[1].split()))
    parts = [part.strip() for part in re.split(r"[,;]", inside)]
    if not all(_RANGE.fullmatch(part) for part in parts):
        return parts
    lead = sheet.before(match.start(), 12)
    numbers = list(_numbers(f"{inside}-{match[2]}" if match[2] else inside))
    # "x[1]" is an index and "[0, 1]" an interval.
    if "0" in numbers or _MATHEMATICS.search(lead) or re.search(r"(?<!\w)[^\W\d]\Z", lead):
        return []
    return numbers


def _numbers(listed: str) -> Iterator[str]:
    for first, last in _RANGE.findall(listed):
        if 0 <= int(last or first) - int(first) <= _WIDEST_RANGE:
            yield from map(str, range(int(first), int(last or first) + 1))


def _point(sheet: Sheet, match: re.Match[str], labels: list[str]) -> None:
    if sheet.owners(*match.span()):
        return
    for label in dict.fromkeys(labels):
        entries = sheet.labels.get(label) or sheet.labels.get(f"^{label}")
        if entries:
            # Where chapters number their notes afresh, a mark means the next note with its label.
            following = bisect_left(entries, match.start(), key=lambda i: sheet.mentions[i].start)
            place = min(following, len(entries) - 1)
            entry = entries[place]
            # The label that opens the entry itself is no mention of it.
            opens = 0 <= sheet.mentions[entry].start - match.end() <= 2
            if not opens or sheet.before(match.start(), 2):
                for cited in _one_note(sheet, entries[place : place + _MOST_IN_A_NOTE]):
                    sheet.add(Form.LABEL, *match.span(), entry=cited)


def _one_note(sheet: Sheet, entries: list[int]) -> Iterator[int]:
    """The first entry, and those that follow it in the same paragraph."""
    yield entries[0]
    for above, entry in pairwise(entries):
        end, start = sheet.mentions[above].end, sheet.mentions[entry].start
        if start - end > _WIDEST_GAP or "\n\n" in sheet.text[end:start]:
            return
        yield entry
