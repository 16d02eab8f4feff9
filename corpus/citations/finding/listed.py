"""Full references: entries of a list, keys of a bibliography, and headings that present a work."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from corpus.citations.finding import addresses, people
from corpus.citations.finding.marked_text import Sheet
from corpus.citations.mention import Form, Written
from corpus.citations.references import lists
from corpus.citations.references.years import YEAR
from cruxcore.text.normalize import one_line
from papers import identifiers
from papers.names import credited
from papers.record import Record

_LINE = re.compile(r"[^\n]+")
_NUMBERED = re.compile(
    r"(?:(?P<kind>(?i:paper|study|article|reading|book|source))\s#?(?P<number>\d{1,3})\s?[:.)–—-]"
    r"|#?\d{1,3}[.):])\s{1,3}"
)
_BYLINE = re.compile(
    rf"""(?:(?:[Bb]y|Authors?:)\s)?
    (?:[^()\n]{{2,40}}\((?P<inner>{people.SURNAME}\s{people.OTHERS})\)|(?P<names>{people.PEOPLE}))
    (?:\s\([^()\d]{{2,40}}\)|\s/\s[^,\d]{{2,30}})?
    (?:[,\s(·|–—-]{{1,4}}(?:[\w&]{{2,20}},?\s){{0,4}}?\(?(?P<year>{YEAR})(?!\.?\d)[a-z]?\)?)?""",
    re.VERBOSE,
)
_FILLER = re.compile(r"(?i)[\W_]|\b(?:link|paper|pdf|url|source|preprint|arxiv|doi)\b")
_NOT_A_WORK = re.compile(
    r"(?i)(?:\w{1,12}\s){0,2}(?:references?|bibliography|sources?|notes|reading|links|citations?"
    r"|abstract|acknowledge?ments|availability|resources|code|contact|cited|see also):?"
)


def mark(sheet: Sheet) -> None:
    # A heading and its byline come first, since a run of them can look like a list.
    _mark_headings(sheet)
    for entry in lists.entries(sheet.reading):
        # A closing list that only repeats "Paper 8" and its title is left to the labels.
        repeated = _label(_NUMBERED.match(sheet.text, entry.start)) in sheet.labels
        if repeated or sheet.owners(entry.start, entry.end):
            continue
        span = entry.start, entry.end
        index = sheet.add(Form.REFERENCE, *span, entry.written, listed=True, sentence=span)
        if entry.label:
            sheet.labels.setdefault(entry.label, []).append(index)
    _mark_keys(sheet)


def _mark_keys(sheet: Sheet) -> None:
    first: dict[str, int] = {}
    for start, end, key in sorted(sheet.reading.keys):
        if key in first:
            sheet.add(Form.LABEL, start, end, entry=first[key])
        else:
            record = sheet.reading.bibliography.get(key)
            written = _written(record) if record else Written()
            first[key] = sheet.add(Form.REFERENCE, start, end, written)


def _written(record: Record) -> Written:
    works = record.catalogue_ids
    names = credited(record.csl)
    authors = tuple(name for name in names if list(name.values()) != ["others"])
    return Written(
        authors=authors,
        more_authors=len(authors) < len(names),
        year=record.year,
        title=record.title,
        venue=str(record.csl.get("container-title", "")),
        type=str(record.csl.get("type", "")),
        identifiers=works,
        url="" if works else str(record.csl.get("URL", "")),
    )


def _mark_headings(sheet: Sheet) -> None:
    presented = []
    for heading, under in pairwise(_LINE.finditer(sheet.text)):
        if len(heading[0]) > 250 or len(under[0]) > 300:
            continue
        numbered = _NUMBERED.match(heading[0])
        kind = numbered["kind"] if numbered else None
        if not (kind or sheet.in_heading(heading.start())):
            continue
        title = one_line(heading[0][numbered.end() if numbered else 0 :]).strip('“”"')
        written = None if _NOT_A_WORK.fullmatch(title) else _byline(under[0])
        # The heading that opens a text presents the text itself.
        if not written or not title or (heading.start() == 0 and not numbered):
            continue
        span = heading.start(), under.end()
        if sheet.owners(*span):
            continue
        # Without a byline or the word "Paper", the heading may be only the writer's own.
        if not kind and not written.authors:
            continue
        index = sheet.add(Form.REFERENCE, *span, replace(written, title=title), sentence=span)
        presented.append(index)
        if kind:
            sheet.labels.setdefault(_label(numbered), []).append(index)
    _note_extents(sheet, presented)


def _label(numbered: re.Match[str] | None) -> str:
    if not numbered or not numbered["kind"]:
        return ""
    return f"{numbered['kind'].lower()} {int(numbered['number'])}"


def _byline(line: str) -> Written | None:
    """What a line says, if it holds nothing but authors, a year and where to find the work."""
    found = identifiers.find(line)
    rest, url = line, ""
    for one in reversed(found):
        rest = rest[: one.start] + rest[one.end :]
    if address := addresses.BARE.search(rest):
        rest, url = rest.replace(address[0], ""), addresses.complete(address[0])
    written = Written()
    if byline := _BYLINE.match(rest):
        written = people.read(byline["inner"] or byline["names"], given_names=True)
        if written.authors:
            written = replace(written, year=int(byline["year"]) if byline["year"] else None)
            rest = rest[byline.end() :]
    cited = written.year and (written.more_authors or len(written.authors) > 1)
    if _FILLER.sub("", rest) or not (found or url or cited):
        return None
    works = tuple(dict.fromkeys(one.id for one in found))
    others = tuple(other for one in found for other in one.alternatives)
    return replace(written, identifiers=works, alternatives=others, url="" if works else url)


def _note_extents(sheet: Sheet, presented: list[int]) -> None:
    """A work is discussed until the next is presented, or a heading of its own rank comes."""
    sections = sorted(sheet.reading.sections)
    starts = [sheet.mentions[index].start for index in presented]
    for index, (start, limit) in zip(presented, pairwise([*starts, len(sheet.text)]), strict=True):
        first = bisect_right(sections, start, key=lambda section: section.start)
        last = bisect_right(sections, limit, key=lambda section: section.start)
        level = sections[first - 1].level if sheet.in_heading(start) else 9
        ends = (s.start for s in sections[first:last] if s.level <= level)
        sheet.discussed_until[index] = next(ends, limit)
