"""What the words around a phrase say: whether it is a title, and whose, and of what year."""

import re
from dataclasses import replace
from enum import IntEnum

from corpus.citations.finding import people, title_shapes, wording
from corpus.citations.finding.people import FULL_NAME, OTHERS, PEOPLE, SURNAME
from corpus.citations.finding.wording import FOUND, PUBLISHED, RESEARCHERS, SAID, WRITING
from corpus.citations.mention import Written
from corpus.citations.references.years import YEAR


class Cue(IntEnum):
    # The words call it something else, or give it as speech.
    AGAINST = -1
    NONE = 0
    # It would fit a title, and other things too: "see X", "X shows".
    WEAK = 1
    # It is a work, unless it is a place or an event: "in X, the authors".
    LIKELY = 2
    # "The paper X", "entitled X".
    CLEAR = 3


_VERB = rf"(?:\w{{2,12}}ly\s|also\s|first\s|have\s|has\s|had\s)?(?:{FOUND}|{SAID})\b"
_NAMED = (
    r"(?:(?:en)?titled|headlined|(?:under|with)\sthe\s(?:title|headline)"
    rf"|{WRITING},?\s(?:called|named))"
)
_CLEAR_BEFORE = re.compile(
    rf"\b(?:{_NAMED}:?|{WRITING}(?:\sof\s{YEAR})?|{PUBLISHED}|authors?\sof|publication\sof"
    rf"|(?:whose|its|the)\s(?:title|headline)(?:\s\w{{1,12}}){{0,4}}[,:]?)\s\Z"
)
_APPOSED = re.compile(rf"\b{WRITING}(?:\s(?:by|from|in)\s[^,.;]{{2,50}})?(?:[,:]|\s?[–—(-])\s?\Z")
_SAID_IN = re.compile(rf"\b{_VERB}(?:\s[a-z]{{2,12}}){{0,3}}\sin\s\Z")
_IN = re.compile(r"\b[Ii]n\s\Z")
_IN_OWN = re.compile(rf"\b[Ii]n\s(?:(?:his|her|their)\s(?:[\w-]{{1,20}}\s){{0,3}}{WRITING},?\s)?\Z")
_AGENT = re.compile(
    rf"(?:\s\({YEAR}\))?,?\s(?:(?:the\s|its\s)?(?:authors?|{RESEARCHERS})\b"
    rf"|(?:I|we|he|she|they)\s(?:{_VERB}|identify|propose|introduce)|(?P<names>{PEOPLE})"
    rf"\s(?:{_VERB}|(?!was|has|is)[a-z]{{3,12}}(?:s|ed)\b))"
)
_IS_A_WORK = re.compile(
    rf"(?:,|\sis|\swas|\s?[–—])\s?(?:an?|the|his|her|their)\s(?:[\w-]{{1,20}}\s){{0,3}}{WRITING}\b"
)
_ITS_AUTHORS = re.compile(r"[^.!?“\"]{0,80}[.,;]\s(?:[Ii]ts|whose)\s(?:lead\s|first\s)?authors?\b")
_BY = re.compile(rf"(?:\s\({YEAR}\))?,?\s\(?by\s(?P<names>{PEOPLE})")
_CREDIT_AFTER = re.compile(rf"\s\((?P<names>{people.BYLINE}),?\s(?P<year>{YEAR})\)")
_YEAR_AFTER = re.compile(
    rf"\s\(({YEAR})\)|,\s(?:first\s)?published\sin\s(?:\w{{3,9}}\s)?({YEAR})\b"
)
_PUBLISHED_BEFORE = re.compile(rf"\b{PUBLISHED}\s\Z")
_IN_YEAR = re.compile(rf"\sin\s({YEAR})\b")
_GOVERNS = re.compile(r"\b(?:of|at|from|for|[Tt]he|and)\s\Z")
_OWNER = re.compile(
    rf"(?P<names>{PEOPLE})['’]s?\s(?P<noun>(?:[\w-]{{1,20}}\s){{0,3}}{WRITING},?\s(?:{_NAMED}\s)?)?\Z"
)
_MAKER = re.compile(
    rf"(?P<names>{PEOPLE})(?:\s{PUBLISHED}\s(?:(?:an?|the|his|her|their)\s(?:[\w-]{{1,20}}\s){{0,3}}"
    rf"{WRITING},?\s(?:(?:en)?titled\s|called\s)?)?|,\s(?:the\s)?authors?\sof\s"
    rf"|,\sin\s(?:(?:his|her|their)\s(?:[\w-]{{1,20}}\s){{0,2}}{WRITING},?\s)?"
    rf"|,?\s\(?(?P<year>{YEAR})\)?[,:]\s"
    rf"|\s{_VERB}(?:\s[a-z]{{2,12}}){{0,3}}\sin\s(?:(?:an?|his|her|their)\s"
    rf"(?:[\w-]{{1,20}}\s){{0,2}}{WRITING},?\s)?)\Z"
)
_WORK_BY = re.compile(rf"\b{WRITING}\sby\s(?P<names>{PEOPLE}),?\s(?:(?:en)?titled\s|called\s)?\Z")
_YEAR_BEFORE = re.compile(
    rf"\b({YEAR})\s(?:[a-z-]{{1,20}}\s)?{WRITING}(?:\sby\s[^,.;]{{2,50}})?,?\s(?:\w{{4,8}}ed\s)?\Z"
    rf"|\b[Ii]n\s(?:\w{{3,9}}\s)?({YEAR}),?\s[^\d,;.]{{2,80}}\s{PUBLISHED}\s[^\d;.]{{0,40}}\Z"
)
_WEAK_BEFORE = re.compile(
    r"\b(?:[Ss]ee(?:\salso)?|[Rr]ead(?:ing)?|[Cc]f\.|recommend|cites?|to|from)\s\Z"
)
_WEAK_AFTER = re.compile(rf"\s{_VERB}|\s{WRITING}\b")
_AGAINST = re.compile(
    r"""(?i)\b(?:said|says?|saying|asked|asks?|told\s\w{1,20}|replied|adds|added|writes|puts?\sit
    |found|concluded|admitted|warned|statement|quote|notes|noted
    |that|so-called|termed|dubbed|known\sas|words?|phrase|term|prompt|question|sentence|slogan
    |film|movie|song|album|series|show|game|episode|painting|podcast|course|section|button|menu
    |tab|folder|file|heading|column|workshop|conference|journal|magazine|newspaper|published\sin
    |appeared\sin)[,:]?\s(?:(?:called|titled|entitled|named)\s)?\Z""",
    re.VERBOSE,
)
_SPOKEN = re.compile(r",?\s(?:\w{1,20}\s){0,2}(?:said|says|told|asked|replied|added|recalls)\b")


def strength(before: str, after: str) -> Cue:
    """`before` and `after` are the text on each side of the phrase and its quotation marks."""
    near = before[-90:]
    if _AGAINST.search(near[-40:]):
        return Cue.AGAINST
    if _CLEAR_BEFORE.search(near) or _ITS_AUTHORS.match(after):
        return Cue.CLEAR
    if _IN.search(near[-4:]) and (_AGENT.match(after) or _YEAR_AFTER.match(after)):
        return Cue.LIKELY
    if _SPOKEN.match(after):
        return Cue.AGAINST
    if _APPOSED.search(near) or _SAID_IN.search(near) or _IS_A_WORK.match(after):
        return Cue.LIKELY
    if _WEAK_BEFORE.search(near[-14:]) or _WEAK_AFTER.match(after) or _YEAR_AFTER.match(after):
        return Cue.WEAK
    return Cue.NONE


def reports(after: str) -> bool:
    """Whether the phrase goes on to do what only a study does."""
    return bool(re.match(rf"\s{_VERB}", after))


def has_owner(before: str) -> bool:
    return before.endswith(("'s ", "’s ")) and bool(_OWNER.search(before[-80:]))


def details(before: str, after: str) -> Written:
    """The authors, year and type that the sentence gives to this work and could give no other."""
    before = before[-160:]
    credit = (
        _BY.match(after)
        or _WORK_BY.search(before)
        or _OWNER.search(before)
        or _MAKER.search(before)
        or (_AGENT.match(after) if _IN_OWN.search(before) else None)
    )
    kind = _type(before, after)
    dated = _YEAR_AFTER.match(after) or _YEAR_BEFORE.search(before)
    if not dated and _PUBLISHED_BEFORE.search(before):
        dated = _IN_YEAR.match(after)
    year = dated[dated.lastindex or 0] if dated else credit and credit.groupdict().get("year")
    written = Written()
    # In "the founders of Acme Labs wrote", the name belongs to the words before it.
    governed = credit and credit.string is before and _GOVERNS.search(before[: credit.start()])
    if credit and credit["names"] and not governed:
        written = persons(credit["names"], lone_surname=kind == "book")
    elif (cited := _CREDIT_AFTER.match(after)) and re.search(rf"{OTHERS}|&| and ", cited["names"]):
        written, year = people.read(cited["names"]), cited["year"]
    return replace(written, year=int(year) if year else None, type=kind)


def persons(names: str, *, lone_surname: bool = False) -> Written:
    """The people named, unless the name may be a company's, a journal's or a place's."""
    names = names[people.first_name_at(names) :]
    written = people.read(names, given_names=True)
    if wording.names_a_body(names) or title_shapes.is_institution(names):
        return Written()
    capitals = re.findall(people.WORD, names)
    # "Red Works and Blue Works" are less often a couple than two firms.
    if len(set(capitals)) < len(capitals):
        return Written()
    if not people.are_persons(written) or (re.fullmatch(SURNAME, names) and not lone_surname):
        return Written()
    return written


def author_named_after(following: str) -> Written:
    """Who "Its author, A B," is, if no other work has been spoken of in between."""
    named = re.search(rf"\bIts author, ({FULL_NAME}),", following)
    between = following[: named.start()] if named else ""
    if not named or re.search(rf"[“\"]|\b(?:an?|another)\s(?:\w{{1,20}}\s)?{WRITING}\b", between):
        return Written()
    return persons(named[1])


def _type(before: str, after: str) -> str:
    apposed = _IS_A_WORK.match(after)
    return wording.type_of(apposed[0] if apposed else re.split(r"[.;!?”]\s", before[-90:])[-1])
