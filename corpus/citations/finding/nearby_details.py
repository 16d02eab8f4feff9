"""The authors, year and title that a text attaches to an identifier or an address.

Whatever is attached will be compared with the record, and a difference held against the writer.
So only words that touch the identifier, with nothing but punctuation between, are taken.
"""

import re
from dataclasses import replace

from corpus.citations.finding import people, title_shapes
from corpus.citations.finding.marked_text import Sheet
from corpus.citations.finding.people import BYLINE
from corpus.citations.mention import Written
from corpus.citations.references.years import YEAR

_CREDIT = rf"(?P<names>{BYLINE})(?:['’]s?)?(?:,?\s[(\[]?(?P<year>{YEAR})[a-z]?[)\]]?)?"
_CREDIT_BEFORE = re.compile(rf"{_CREDIT}[\s,.:(\[–—-]{{0,4}}\Z")
_JOINT = re.compile(
    r"(?i)[\s,:.(\[<–—-]{0,5}(?:(?:available\s)?(?:at|on|from):?\s|preprint[,:]?\s)?\Z"
)
# In "(Lee et al., 2020; arXiv:…)" the brackets hold one citation.
_OWN_SEMICOLON = re.compile(r"(\([^();]{3,80}); \Z")
_VERB_FIRST = re.compile(r"(?!(?:and|or|but|an?|the|this|that|their|in|on|with|to|as)\b)[a-z]")
_ENDS_ITEM = re.compile(r"\.?\Z|[:,]\s|\s[-–—(]|\sby\s")
_QUOTED_BEFORE = re.compile(r"[“\"]([^“”\"]{10,250})[”\"]\Z")
_YEAR_BEFORE = re.compile(rf",?\s\(({YEAR})\)\Z")


def of_link(sheet: Sheet, start: int, end: int) -> Written:
    """What the words of a link say, with the authors who stand right after a title."""
    label = " ".join(sheet.text[start:end].split())
    if credit := re.fullmatch(rf"\(?{_CREDIT}\)?", label):
        year = re.match(rf",?\s\(?({YEAR})\b", sheet.after(end, 10))
        written = _credited(credit)
        # "Chinchilla (2022)" names a work as readily as its author.
        lone = len(written.authors) == 1 and not written.more_authors
        if written.authors and not (lone and label.endswith(")") and "," not in label):
            return replace(written, year=written.year or (int(year[1]) if year else None))
    # In "Lee et al. (2020) [found that…]" the link goes on with what they did.
    doer = _CREDIT_BEFORE.search(lead := sheet.before(start, 150))
    if doer and lead.endswith(") ") and doer["year"] and _VERB_FIRST.match(label):
        return _credited(doer)
    title = title_shapes.of_link(label)
    listed = not sheet.before(start, 6).strip("-•*.) 0123456789") and _ENDS_ITEM.match(
        sheet.after(end, 5)
    )
    set_apart = listed or sheet.italics_ending.get(end) == start
    if not title and set_apart and title_shapes.may_be_of_link(label):
        title = title_shapes.tidy(label)
    # The name of a method is often linked to a paper that is called something else.
    term = re.match(r" \([A-Z]\w?[A-Z]", sheet.after(end, 6)) or title_shapes.may_be_term(title)
    if not title or (term and not set_apart):
        possible = title_shapes.may_be_of_link(label)
        return Written(possible_title=title_shapes.tidy(label) if possible else "")
    credit = re.match(rf"[”\"]?\s(?:\(|by\s){_CREDIT}(?=[).,])", sheet.after(end, 120))
    return replace(_credited(credit) if credit else Written(), title=title)


def before(sheet: Sheet, position: int, end: int) -> tuple[int, Written]:
    """Where the citation that ends in an identifier begins, and what it says."""
    lead = _OWN_SEMICOLON.sub(r"\1, ", sheet.before(position, 400))
    origin = position - len(lead)
    joint = _JOINT.search(lead[-30:])
    # In "Unlike Li et al., arXiv:… finds", the identifier is the subject of its own clause.
    acts = re.match(r" (?!and\b|or\b|for\b)[a-z]", sheet.after(end, 6))
    if not joint or (acts and "(" not in joint[0]):
        return position, Written()
    if "." in joint[0] and not lead.removesuffix(joint[0]).endswith(("al", "”", '"', ")")):
        return position, Written()
    lead = lead.removesuffix(joint[0])
    start, written = position, Written()
    year = _YEAR_BEFORE.search(lead[-8:])
    titled = lead.removesuffix(year[0]) if year else lead
    quoted = _QUOTED_BEFORE.search(titled)
    opening = quoted.start() + origin if quoted else sheet.italics_ending.get(origin + len(titled))
    if opening is not None and opening >= origin:
        title = title_shapes.tidy(titled[opening - origin :])
        credit = _CREDIT_BEFORE.search(lead[: opening - origin][-150:])
        cited = credit and _credited(credit).authors and title[:1].isupper()
        if title_shapes.of_link(title) or (cited and not title_shapes.is_institution(title)):
            start, written = opening, Written(title=title, year=int(year[1]) if year else None)
            lead = lead[: opening - origin]
    credit = _CREDIT_BEFORE.search(lead[-150:])
    a_thing = credit and re.search(r"(?i)\b(?:the|an?) \Z", lead.removesuffix(credit[0])[-5:])
    if credit and not a_thing and (named := _credited(credit)).authors:
        start = origin + len(lead) - len(credit[0]) + people.first_name_at(credit["names"])
        written = replace(named, title=written.title, year=named.year or written.year)
    return (position, Written()) if sheet.owners(start, position) else (start, written)


def _credited(credit: re.Match[str]) -> Written:
    """A lone capitalised word is as likely a model or a method, even with a year."""
    names = credit["names"]
    written = people.read(names[people.first_name_at(names) :])
    lone = len(written.authors) == 1 and not written.more_authors
    if not (credit["year"] or written.more_authors) or not people.are_persons(written):
        return Written()
    if lone and re.search(r"\w[A-Z]", names) and not names.startswith(("Mc", "Mac", "Le", "De")):
        return Written()
    return replace(written, year=int(credit["year"]) if credit["year"] else None)
