"""Studies that are spoken of without a title: "a team in Oslo found", "a 2019 paper by Ito".

Each costs a request to a catalogue and a person's attention. So the words must point to one
study in particular, and a sentence that goes on about a study already noticed gives none.
"""

import re
from dataclasses import replace

from corpus.citations.alphabet import UPPER
from corpus.citations.finding import people, title_cues, wording
from corpus.citations.finding.marked_text import Sheet
from corpus.citations.finding.people import OTHERS, PEOPLE, PERSON
from corpus.citations.finding.short_mentions import Cited
from corpus.citations.finding.wording import FOUND, PUBLISHED, RESEARCHERS, SAID, STUDY, WORK
from corpus.citations.mention import Form, Written
from corpus.citations.references.years import YEAR

_NAME = rf"[{UPPER}][\w&'’-]{{1,30}}"
_NAMES = rf"(?:the )?{_NAME}(?: (?:of |and |for |the ){{0,2}}{_NAME}){{0,6}}"
_ADJECTIVES = r"(?:(?!(?:of|in|on|to|for|that|and|the|an?|is|with)\b)[\w’'-]{1,20},? ){0,5}?"
_ONE = r"\b(?:[Aa]n?|[Oo]ne|[Aa]nother)"
_DID = rf"\b(?:{FOUND}|{PUBLISHED})\b"
_THEN_DID = rf"(?=[^;]{{0,140}}?{_DID})"
_ADVERB = r"(?:(?:\w{2,12}ly|later|also|first|then|has|have|had) ){0,2}"
_WHEN = rf"(?:\w{{3,9}} )?{YEAR}\b"
_FURTHER = r"(?:[Ll]ater|[Ss]ubsequent|[Ff]ollow-(?:up|on)|[Ee]arlier|[Ss]eparate|[Mm]ore recent)"

_SOURCES = r"(?:[Ww]ork|[Rr]esearch|[Ee]xperiments|[Ss]tudies|[Ff]indings)"
_NOT_AFTER = r"(?<!\bof )(?<!\bat )(?<!\bin )(?<!\bfrom )(?<![Tt]he )(?<![a-z] and )"

# The first of these that fits a sentence has it.
_PATTERNS = (
    # A work, with its date, its makers or its venue.
    rf"(?:{_ONE}|\b(?:[Hh]is|[Hh]er|[Tt]heir)|{PEOPLE}['’]s?) {_ADJECTIVES}{YEAR} "
    rf"{_ADJECTIVES}{WORK}(?: {WORK})?\b(?: (?:by|from|in|led by) {_NAMES})?",
    rf"{_ONE} {_ADJECTIVES}{WORK},? (?:(?:published|posted|released|conducted|led) )"
    rf"(?:(?:in|on|by|at) (?:{_WHEN}|(?:the journal )?{_NAMES})|(?:last|this) \w{{4,6}})",
    rf"{_ONE} {_ADJECTIVES}{WORK} (?:by|from|out of) (?:{RESEARCHERS} \w{{2,4}} )?"
    rf"(?:{_NAMES}|{_WHEN})",
    rf"(?<=[Aa]ccording to ){_ONE} {_ADJECTIVES}{WORK}\b(?: (?:in|of) {_NAMES})?",
    # Those who made it.
    rf"\b[Ww]riting in (?:the journal )?{_NAMES}(?: [a-z]{{4}} [a-z]{{4,5}})?, "
    rf"(?P<persons>{PEOPLE})",
    rf"{_NOT_AFTER}(?P<persons>{PEOPLE})(?: (?:at|of) {_NAMES}|, (?:an?|the|then|who) "
    rf"[^,;]{{5,80}},)? {_ADVERB}(?:(?:showed|shown|found|proved) (?:that|how|why|in)\b"
    r"|demonstrated|discovered|coined|formali[sz]ed|published"
    rf"|(?:ran|conducted|carried out|led|designed) an? {_ADJECTIVES}(?:{STUDY})\b"
    rf"|(?:proposed|introduced|argued|reported)(?=[^;]{{0,80}}\b{YEAR}\b))",
    rf"(?<![Tt]he )(?:{_ONE} {_ADJECTIVES})?\b(?i:{RESEARCHERS}),? (?:of {RESEARCHERS} )?"
    rf"(?:from|at|of|in|led by|headed by|around|under) {_NAMES}(?: {RESEARCHERS}\b)?{_THEN_DID}",
    rf"(?<![Tt]he )\b(?!The ){_NAMES}(?:['’]s own)? (?:team|researchers|scientists|economists)"
    rf"(?= {_ADVERB}{_DID})",
    rf"{PEOPLE}(?:(?<=colleagues)|(?<=workers)|(?<=authors)|(?<=collaborators)|(?<=team))"
    rf"(?=[^;]{{0,80}}?\b(?:{FOUND}|{SAID}|{PUBLISHED})\b)",
    rf"\b{_SOURCES} (?:of|by) (?P<persons>{PEOPLE})",
    rf"\b{_SOURCES} (?:from|at|by) {_NAMES}(?= {_ADVERB}(?:{FOUND}|{SAID})\b)",
    # What was done or found.
    rf"{_ONE} {_ADJECTIVES}(?:{STUDY})\b(?: (?:of|on|in|with|involving) [^;]{{3,70}}?)? {_ADVERB}"
    r"(?:found|showed|reported|concluded|demonstrated|revealed|suggested|estimated|confirmed"
    r"|argued)\b",
    rf"{_ONE} (?:new|recent|second|landmark|famous|classic|influential|seminal) {_ADJECTIVES}"
    rf"{WORK}\b(?: in {_NAMES})?(?= {_ADVERB}(?:{FOUND}|{SAID})\b[^;]{{25}})",
    rf"\b(?P<further>{_FURTHER}) (?:work|research|studies|experiments)"
    rf"(?: (?:on|by|from|at) {_NAMES}|(?= {_ADVERB}{FOUND}\b[^;]{{25}}))",
    rf"(?:\b{_NAME} [a-z]{{3,12}}ed [^;]{{0,80}}?|\b{RESEARCHERS} [^;]{{0,120}}?|\b{_NAME} )?"
    rf"\b{PUBLISHED} (?:an?|its|their|his|her) {_ADJECTIVES}"
    r"(?:paper|study|preprint|report|methods?|results|findings|analysis|letter)\b",
    rf"{_ONE} {_ADJECTIVES}(?:model|network|net|transformer|agent|system|classifier) "
    r"(?:trained|fine-?tuned) [^,;]{3,70}? (?:learned|learnt|developed|discovered|achieved"
    r"|acquired|outperformed|beat|matched|was able)\b",
    rf"\b{_NAME} [a-z]{{3,15}}s (?:turned out|(?:were|have been) (?:found|shown)) to \w{{2,20}}",
    # "Based on Ito's Pattern Library".
    r"(?:(?<=based on )|(?<=inspired by )|(?<=builds on )|(?<=adapted from )|(?<=[Ss]ee )"
    rf"|(?<=draws on )|(?<=[Ff]ollowing ))(?P<owner>{PERSON})['’]s {_NAME}"
    rf"(?: {_NAME}){{0,4}}",
)
_SHAPES = tuple(map(re.compile, _PATTERNS))
_WORTH_READING = re.compile(
    rf"\b(?:{WORK}|{FOUND}|{PUBLISHED}|{_SOURCES}|argued|turned|report"
    r"|colleagues|tuned|collaborators|co-?workers|co-?authors)\b|['’]s [A-Z]"
)
_OTHER_SPACE = re.compile(r"[^\S ]")
_NOT_REAL = re.compile(
    r"(?i)\b(?:if|imagine|suppose|supposing|would|could|might|should|will|whenever)\b"
    r"(?: [\w’']{1,15}){0,3} \Z|\b(?:I|we|you) (?:[\w’']{1,15} )?\Z"
)
_LED_BY = re.compile(
    rf"\b(?:by|around|{_SOURCES} of) "
    rf"(?:(?:the )?(?:[a-z]{{3,12}} )?{RESEARCHERS} |Professor |Dr\.? )?({PEOPLE})"
)
_WITH_OTHERS = re.compile(rf"(?=[^;]{{0,120}}?{OTHERS}){PEOPLE}")
_OWNED = re.compile(rf"({PEOPLE})['’]s? ")
_DATE = re.compile(rf"(?<![\w.,$£€–-])(?<![Ss]ince )(?<!until )(?<!and )({YEAR})(?![\w%–-]|[.,]\d)")
_NEW_STUDY = re.compile(rf"{_ONE}\b|{_FURTHER}|.{{0,80}}(?:{YEAR}|turned out|\b(?:at|from) )")


def mark(sheet: Sheet) -> None:
    cited = Cited(sheet)
    presented = bytearray(len(sheet.text))
    for index, until in sheet.discussed_until.items():
        begin = sheet.mentions[index].start
        presented[begin:until] = b"\1" * (until - begin)
    first: dict[object, int] = {}
    for start, end in sheet.sentences.spans:
        sentence = _OTHER_SPACE.sub(" ", sheet.text[start : min(end, start + 800)])
        if not _WORTH_READING.search(sentence) or sheet.in_heading(start) or sentence[-1] == "?":
            continue
        match = _description(sheet, start, sentence)
        if not match:
            continue
        span = start + match.start(), start + match.end()
        written = _written(sentence, match)
        if not (written.authors or written.year):
            # Under a heading that presents a work, or after a citation, it is that work again.
            earlier = sheet.before(start, 400)
            if presented[start] and not match.groupdict().get("further"):
                continue
            if sheet.owners(start - len(earlier), start) and not _NEW_STUDY.match(match[0]):
                continue
        entry = cited.by_authors(written, *span) if written.authors else None
        same = tuple(map(people.key, written.authors)), written.year
        if entry is None and written.authors:
            entry = first.get(same)
        index = sheet.add(Form.DESCRIPTION, *span, written, entry=entry)
        if entry is None:
            first[same] = index


def _description(sheet: Sheet, start: int, sentence: str) -> re.Match[str] | None:
    for shape in _SHAPES:
        match = shape.search(sentence)
        if not match or _NOT_REAL.search(sentence[: match.start()][-60:]):
            continue
        parts = match.groupdict()
        if parts.get("persons") and not title_cues.persons(parts["persons"]).authors:
            continue
        if parts.get("owner") and wording.names_a_body(parts["owner"]):
            continue
        # "Later work" is by its own account not the work that was cited before it.
        left, right = (start + at for at in match.span())
        if parts.get("further"):
            cited = bool(sheet.owners(left, start + len(sentence)))
        else:
            # A dated study is another work than those that are cited beyond a semicolon.
            first, last = _clause(match) if _DATE.search(match[0]) else (0, len(sentence))
            beside = sheet.owners(start + first, start + last)
            firmer = any(not sheet.mentions[index].doubtful for index in beside)
            cited = firmer or bool(sheet.owners(left, right))
        if not cited:
            return match
    return None


def _clause(match: re.Match[str]) -> tuple[int, int]:
    sentence = match.string
    return sentence.rfind(";", 0, match.start()) + 1, f"{sentence};".index(";", match.end())


def _written(sentence: str, match: re.Match[str]) -> Written:
    parts = match.groupdict()
    rest = sentence[match.start() :]
    if parts.get("further"):
        sentence = rest
    written = Written()
    if names := parts.get("persons") or parts.get("owner"):
        written = title_cues.persons(names, lone_surname=True)
    elif (led := _LED_BY.search(rest)) and led.start() <= len(match[0]) + 20:
        written = title_cues.persons(led[1], lone_surname=led[0].startswith("by"))
        if re.search(r"(?:around|led by|headed by) ", rest[: led.start(1)]) and written.authors:
            written = replace(written, more_authors=True)
    elif owned := _OWNED.match(rest):
        written = title_cues.persons(owned[1], lone_surname=True)
    if not written.authors and re.search(OTHERS, sentence):
        teams = (m[0] for m in _WITH_OTHERS.finditer(sentence) if re.search(OTHERS, m[0]))
        written = title_cues.persons(next(teams, ""))
    years = set(_DATE.findall(match[0]) or _DATE.findall(sentence))
    year = int(years.pop()) if len(years) == 1 else None
    return replace(written, year=year, type=wording.type_of(match[0]))
