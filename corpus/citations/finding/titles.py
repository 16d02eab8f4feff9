"""Titles in running prose: in quotation marks, in italics, in Title Case, or after a cue.

A title that is not doubtful becomes a paper even if no catalogue knows it. That takes both the
shape of a title and words around it that call it a work; one of the two makes it doubtful.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from corpus.citations.alphabet import UPPER
from corpus.citations.finding import title_cues, title_shapes, wording
from corpus.citations.finding.marked_text import Sheet
from corpus.citations.finding.people import PEOPLE
from corpus.citations.finding.short_mentions import Cited
from corpus.citations.finding.title_cues import Cue
from corpus.citations.finding.wording import FOUND, PUBLISHED, SAID, WRITING
from corpus.citations.mention import Form
from cruxcore.text.normalize import words


class _Shape(Enum):
    QUOTED = auto()
    ITALIC = auto()
    CAPITALS = auto()
    # In sentence case and unmarked, so that only the words around it show where it ends.
    PLAIN = auto()


class _Phrase(NamedTuple):
    start: int
    end: int
    shape: _Shape


_QUOTED = re.compile(
    r"""“[^“”]{3,250}”|«[^«»]{3,250}»|„[^„“]{3,250}“|(?<![\w"])"(?=\w)[^"]{3,250}"(?!\w)
    |(?<!\w)['‘](?=\w)(?:[^'‘’]|['’](?=\w)){3,250}+['’](?!\w)""",
    re.VERBOSE,
)
_CAPITAL = rf"[{UPPER}](?:\w|[-‐'’/.](?=\w)){{0,40}}+"
_SPACE = r"[ \xa0\n]"
_SMALL = "|".join(map(re.escape, sorted(title_shapes.SMALL)))
_LINKED = rf"(?:(?:{_SMALL}){_SPACE}){{0,3}}{_CAPITAL}"
_RUN = re.compile(
    rf"(?<![\w'’/-])(?:(?:{_CAPITAL}{_SPACE}){{1,3}}(?<=['’]s\s))?(?:A{_SPACE})?{_CAPITAL}"
    rf"(?:(?:,{_SPACE}{_LINKED}){{1,2}}(?= and | or |, and ),?)?"
    rf"(?:[:?]?{_SPACE}{_LINKED}|{_SPACE}\({_LINKED}(?:{_SPACE}{_LINKED}){{0,4}}\)){{1,24}}+"
    r"(?:[?!](?=,| [a-z]))?"
)
# The first word of a sentence has a capital too, as has the author in "Ito's Pattern Library".
_BEFORE_TITLE = re.compile(
    r"(?:In|See|Read|Try|Take|Consider|Compare|But|And|As|Yet|Unlike|Although)\s"
    rf"|{PEOPLE}['’]s\s(?=\S+\s)"
)
# A line that ends without a stop, as a heading does, runs on into the next sentence.
_AFTER_TITLE = re.compile(
    rf"\n(?:We|The|This|These|It|In|A)\Z|\sby\s{PEOPLE}\Z|(?:\s(?:and|but|as))?\sI(?:['’]\w{{1,2}})?\Z"
)
_ANNOUNCED = re.compile(
    rf"\b(?:(?P<titled>(?:en)?titled|under the title)|{WRITING}(?P<comma>,)?)\s(?=[{UPPER}])"
)
_UNTIL_SUBJECT = re.compile(r"((?:[^,.;]|,(?! (?:I|we) )){10,160}), (?:I|we) ")
_UNTIL_STOP = re.compile(
    r"(.{2,160}?)(?:[.;](?: |\Z)|\Z| \(|, (?:I|we|he|she|they|which|where|in|by|and|an?|the"
    r"|\w{2,12}(?:ed|ing))\b)"
)
_CLAUSE = re.compile(rf"\b(?:{FOUND}|{SAID}|{PUBLISHED}|I|we|had|has|was|were)\b")
_FOREIGN = re.compile(
    r"\b(?:les?|la|du|des?|et|une?|en|der|die|das|und|zur|von|el|los|del|y|di|il|della|dos|het)\b"
    r"|\b(?:[ld]|qu)['’]"
)
# Two sentences, a citation, an address, or a term with its abbreviation.
_NOT_A_TITLE = r"[a-z]{3}\. [A-Z]|\bet al\b|\A\w{2,30}, \d{4}|://|\([^()]{0,20}[A-Z][A-Z\d]s?\)\Z"
_GRAMMAR = re.compile(r"(?i)\b(?:an?|the|is|are|not|you|we|all|what|why|how|can|do|to|for|with)\b")


def mark(sheet: Sheet) -> None:
    cited = Cited(sheet)
    # Capitals inside a quotation are the speaker's, and no title of their own.
    judged = bytearray(len(sheet.text))
    for start, end, shape in _phrases(sheet):
        if 1 in judged[start:end] or sheet.in_heading(start) or "\n\n" in sheet.text[start:end]:
            continue
        title = title_shapes.tidy(
            sheet.text[start:end][1:-1] if shape is _Shape.QUOTED else sheet.text[start:end]
        )
        if shape is _Shape.QUOTED:
            judged[start:end] = b"\1" * (end - start)
        if title[:1].isupper() or title[:1].isdigit():
            _judge(sheet, cited, _Phrase(start, end, shape), title)


def _phrases(sheet: Sheet) -> Iterator[_Phrase]:
    text = sheet.text
    for quoted in _QUOTED.finditer(text):
        yield _Phrase(*quoted.span(), _Shape.QUOTED)
    # A link bounds a title as well as italics do.
    links = ((link.start, link.end) for link in sheet.reading.links)
    for start, end in (*sheet.reading.emphasis, *links):
        if end - start <= 250:
            yield _Phrase(start, end, _Shape.ITALIC)
    for cue in _ANNOUNCED.finditer(text):
        following = sheet.after(cue.end(), 200)
        plain = (_UNTIL_SUBJECT if cue["comma"] else _UNTIL_STOP).match(following)
        run = _RUN.match(following)
        if plain and not (run and len(run[0].split()) > 2):
            foreign = len(_FOREIGN.findall(plain[1])) > 1
            if cue["titled"] or ((foreign or cue["comma"]) and not _CLAUSE.search(plain[1])):
                yield _Phrase(cue.end(), cue.end() + len(plain[1]), _Shape.PLAIN)
    for run in _RUN.finditer(text):
        start, end = run.span()
        for _ in range(2):
            lead = _BEFORE_TITLE.match(text, start, end)
            if lead and re.match(r"(?:Let|It|That|What|There|Here|Who)['’]", lead[0]):
                break
            start = lead.end() if lead else start
        tail = _AFTER_TITLE.search(text, start, end)
        yield _Phrase(start, tail.start() if tail else end, _Shape.CAPITALS)


def _judge(sheet: Sheet, cited: Cited, phrase: _Phrase, title: str) -> None:
    start, end, shape = phrase
    owners = sheet.owners(start, end)
    linked = [i for i in owners if sheet.mentions[i].form in (Form.ADDRESS, Form.IDENTIFIER)]
    if owners != linked or len(linked) > 1 or (linked and shape is _Shape.CAPITALS):
        return
    before, after = sheet.before(start, 300), sheet.after(end, 300)
    labelled = any(sheet.mentions[i].form is Form.LABEL for i in sheet.owners(start - 3, start))
    if labelled and before.endswith(": "):
        return
    if not (before.strip() or after.strip()) or title_shapes.is_institution(title):
        return
    # American usage puts the sentence's own comma inside the quotation marks.
    if shape is _Shape.QUOTED and sheet.text[end - 2] == ",":
        after = "," + after
    cue = title_cues.strength(before, after)
    count = len(title.split())
    if cue is Cue.AGAINST or (cue is Cue.NONE and count < 3 and shape is _Shape.CAPITALS):
        return
    if (
        not linked
        and (count > 2 or cue > Cue.WEAK)
        and (entry := cited.by_title(title)) is not None
    ):
        if len(words(title)) > 1 and (cue > Cue.NONE or shape is not _Shape.CAPITALS):
            sheet.add(
                Form.TITLE,
                start,
                end,
                replace(title_cues.details(before, after), title=title),
                entry=entry,
            )
        return
    firm = _firmness(sheet, phrase, title, cue, before, after)
    if firm is None:
        return
    written = replace(title_cues.details(before, after), title=title)
    if firm and not written.authors:
        named = title_cues.author_named_after(sheet.text[end : end + 400])
        written = replace(written, authors=named.authors)
    if not linked:
        cited.note(sheet.add(Form.TITLE, start, end, written, doubtful=not firm))
        return
    link = sheet.mentions[linked[0]]
    # Beside an identifier, a mere nickname taken for the title would be reported as a mistake.
    whole = abs(link.start - start) <= 1 and abs(link.end - end) <= 1
    if firm and whole and count > 2 and link.written.title in ("", title):
        kept = link.written
        sheet.amend(
            linked[0],
            replace(
                written, url=kept.url, identifiers=kept.identifiers, alternatives=kept.alternatives
            ),
        )


def _firmness(
    sheet: Sheet, phrase: _Phrase, title: str, cue: Cue, before: str, after: str
) -> bool | None:
    """Whether it is surely a title, or only perhaps; None if it is not one."""
    count = len(title.split())
    if count > 30 or not re.search(r"[^\W\d]{3}", title) or re.search(_NOT_A_TITLE, title):
        return None
    if phrase.shape is _Shape.PLAIN:
        return count > 2 if count > 1 else None
    if phrase.shape is _Shape.CAPITALS:
        return _firmness_of_capitals(title, cue, before, after)
    capitals = title_shapes.in_title_case(title)
    credited = cue < Cue.CLEAR and bool(title_cues.details(before, after).authors)
    if phrase.shape is _Shape.ITALIC:
        if count == 1:
            return True if wording.type_of(before[-14:]) == "book" else None
        if cue is Cue.CLEAR or (capitals and (credited or (cue is Cue.LIKELY and count > 2))):
            return True
        plausible = capitals or (count > 3 and cue > Cue.NONE)
        return False if plausible and (count > 2 or title_cues.has_owner(before)) else None
    # "She wrote “…”" and "the report: “…”" introduce a quotation as often as a title.
    quoting = re.search(r"(?:wrote|written|:)\s\Z", before) and not capitals
    if quoting or (count == 1 and cue is not Cue.CLEAR):
        return False if 3 < count < 12 and cue else None
    if capitals and count > 3 and title_cues.reports(after):
        return True
    if cue >= Cue.LIKELY or (credited and (capitals or count > 3)):
        return capitals or count < 20
    left, _ = sheet.sentence(phrase.start, phrase.end)
    spoken_of = re.search(rf"\b{WRITING}\b", sheet.text[left : phrase.start])
    if spoken_of and count > 3 and re.search(r"\b(?:the|its) (?:title|headline)\b", after[:120]):
        return True
    alone = phrase.start == left and cue is Cue.NONE
    if count > 2 and (capitals or (count > 3 and not alone and (cue is Cue.WEAK or spoken_of))):
        return False
    return None


def _firmness_of_capitals(title: str, cue: Cue, before: str, after: str) -> bool | None:
    count = len(title.split())
    # People, places and products have capitals too, but seldom a verb or an article among them.
    people = re.fullmatch(rf"(?:\w{{3,20}}s )?{PEOPLE}", title)
    worded = bool(_GRAMMAR.search(title)) or (count > 4 and not people)
    if not worded and (wording.names_a_body(title) or re.search(r"\d", title)):
        return None
    if people and not worded:
        named = re.search(rf"\b(?:{wording.BOOK}|titled|called)\s\Z", before)
        if named and not re.match(r" [a-z]{2,12}(?:ed|s)\b", after):
            return True
        set_off = cue is Cue.LIKELY and before.endswith(", ") and after.startswith(",")
        return False if count > 2 and (set_off or title_cues.has_owner(before)) else None
    if count < 3 or re.search(r"\b(?:[Tt]he|an?)\s\Z", before):
        return True if cue is Cue.CLEAR and worded else None
    if cue is Cue.CLEAR or (cue is Cue.LIKELY and worded):
        return True
    if worded and re.match(rf",? by {PEOPLE}", after) and title_cues.details("", after).authors:
        return True
    long = sum(word not in title_shapes.SMALL for word in title.split()) > 4
    may_be_place = before.endswith(("In ", " in ")) and not worded
    if (
        (cue is Cue.LIKELY and not may_be_place)
        or title_cues.has_owner(before)
        or (worded and cue)
        or (long and _GRAMMAR.search(title))
    ):
        return False
    return None
