"""One reference in APA's seventh edition: who, when, what and where.

A title keeps the capitals of its record. Sentence case needs to know which words are names.
"""

import re

from cruxcore.text.normalize import one_line
from papers.bibliography import writing
from papers.catalogues import markup
from papers.names import Name, family_name
from papers.record import ARXIV, DOI, Csl, Record, WorkId


class Italic(str):
    """A run of a reference that is set in italics."""


Reference = list[str]

_MOST_AUTHORS = 20
_PERIODICALS = {"article-journal", "article-magazine", "article-newspaper", "post-weblog"}
_PARTS = {"chapter", "paper-conference", "entry-encyclopedia", "entry-dictionary", "entry"}
_DATED_TO_THE_DAY = {"article-magazine", "article-newspaper", "post", "post-weblog", "webpage"}
_DESCRIPTIONS = {
    "dataset": "Data set",
    "manuscript": "Unpublished manuscript",
    "software": "Computer software",
    "thesis": "Thesis",
}
# Not the calendar module's, which follow the machine's language.
_MONTHS = re.findall(
    r"\w+",
    "January February March April May June July August September October November December",
)


def of(record: Record, letter: str) -> Reference:
    """`letter` tells apart the works of the same authors in the same year."""
    csl = record.csl
    kind, venue = writing.text(csl, "type"), _plain(csl, "container-title")
    is_part = bool(venue) and kind in _PERIODICALS | _PARTS
    authors, editors = writing.people(csl, "author"), writing.people(csl, "editor")
    who = _listed([_inverted(name) for name in authors])
    if not who and editors and not is_part:
        who, editors = f"{_listed([_inverted(n) for n in editors])} ({_role(editors)})", []
    when, what = [f"({_date(csl, letter)})."], _title(csl, is_part, editors)
    if not is_part:
        publisher = _plain(csl, "publisher") if kind != "thesis" else ""
        where = [[_stopped(name)] for name in dict.fromkeys((venue, publisher)) if name != who]
    elif kind in _PERIODICALS:
        where = [_periodical(csl, venue)]
    else:
        where = [_within(csl, venue, editors), [_stopped(_plain(csl, "publisher"))]]
    sentences = [[_stopped(who)], when, what] if who else [what, when]
    sentences += [*where, [_address(record)], ["(Retracted)" if record.retracted else ""]]
    return [run for sentence in sentences if any(sentence) for run in (*sentence, " ") if run][:-1]


def shown_date(csl: Csl) -> tuple[int, ...]:
    date = writing.date(csl)
    return date if writing.text(csl, "type") in _DATED_TO_THE_DAY else date[:1]


def initials(name: Name) -> str:
    """Jean-Paul is J.-P., and both Mia Rose and MR are M. R."""
    given = name.get("given", "") if name.get("family") and not name.get("literal") else ""
    if re.fullmatch("[A-Z]{2,3}", given):
        given = " ".join(given)
    words = re.sub(r"\.(?![-‐])", " ", given).split()
    letters = (re.findall(r"(?:^|[-‐])\W*([^\W\d_])", word) for word in words)
    return " ".join("-".join(f"{one.upper()}." for one in word) for word in letters if word)


def _inverted(name: Name) -> str:
    given = f"{initials(name)} {name.get('dropping-particle', '')}"
    parts = (family_name(name), given, name.get("suffix", ""))
    return ", ".join(filter(None, map(one_line, parts)))


def _listed(names: list[str]) -> str:
    if len(names) > _MOST_AUTHORS:
        return f"{', '.join(names[: _MOST_AUTHORS - 1])}, . . . {names[-1]}"
    # Only inverted names need a comma between two.
    comma = "," if len(names) > 2 or any(", " in name for name in names[:1]) else ""
    return f"{', '.join(names[:-1])}{comma} & {names[-1]}" if len(names) > 1 else "".join(names)


def _editors(editors: list[Name]) -> str:
    return _listed([one_line(f"{initials(name)} {family_name(name)}") for name in editors])


def _role(editors: list[Name]) -> str:
    return "Eds." if len(editors) > 1 else "Ed."


def _date(csl: Csl, letter: str) -> str:
    date = shown_date(csl)
    if not date:
        return f"n.d.-{letter}" if letter else "n.d."
    year = f"{date[0]}{letter}" if date[0] > 0 else f"{-date[0]}{letter} B.C.E."
    day = [*(_MONTHS[month - 1] for month in date[1:2]), *map(str, date[2:])]
    return f"{year}, {' '.join(day)}" if day else year


def _title(csl: Csl, is_part: bool, editors: list[Name]) -> Reference:
    title, kind = _plain(csl, "title"), writing.text(csl, "type")
    if not title:
        return ["[Untitled]."]
    if is_part:
        return [_stopped(title)]
    number = writing.text(csl, "number") if kind == "report" else ""
    details = _bracketed([f"No. {number}" if number else "", *_edition(csl)])
    if editors:
        details = f" ({_editors(editors)}, {_role(editors)}){details}"
    if kind in _DESCRIPTIONS:
        school = _plain(csl, "publisher") if kind == "thesis" else ""
        described = (writing.text(csl, "genre") or _DESCRIPTIONS[kind], school)
        details += f" [{', '.join(filter(None, described))}]"
    return [Italic(title), _stopped(title + details).removeprefix(title)]


def _periodical(csl: Csl, venue: str) -> Reference:
    volume, issue = writing.text(csl, "volume"), writing.text(csl, "issue")
    if not volume:
        volume, issue = issue, ""
    number = writing.text(csl, "number")
    pages = _pages(csl) or (f"Article {number}" if number else "")
    runs = [Italic(venue), *((", ", Italic(volume)) if volume else ())]
    runs += [f"({issue})" if issue else "", f", {pages}" if pages else ""]
    return [*runs, "" if "".join(runs).endswith((".", "?", "!")) else "."]


def _within(csl: Csl, venue: str, editors: list[Name]) -> Reference:
    pages = _pages(csl)
    pages = pages and f"{'pp.' if re.search('[–,]', pages) else 'p.'} {pages}"
    edited = f"{_editors(editors)} ({_role(editors)}), " if editors else ""
    details = _bracketed([*_edition(csl), pages])
    return [f"In {edited}", Italic(venue), _stopped(venue + details).removeprefix(venue)]


def _edition(csl: Csl) -> list[str]:
    edition, volume = writing.text(csl, "edition"), writing.text(csl, "volume")
    if re.fullmatch("[0-9]{1,3}", edition):
        teen = edition[-2:-1] == "1"
        edition += "th" if teen else {"1": "st", "2": "nd", "3": "rd"}.get(edition[-1], "th")
    edition = re.sub(r"(?i)\s*\bed(?:ition|n?\.?)$", "", edition)
    is_later = edition.lower() not in ("", "1st", "first")
    return [f"{edition} ed." if is_later else "", f"Vol. {volume}" if volume else ""]


def _pages(csl: Csl) -> str:
    return re.sub(r" ?[-–—]+ ?", "–", writing.text(csl, "page"))


def _address(record: Record) -> str:
    doi = writing.doi(record)
    # The DOI in a preprint's record is that of the article that it became.
    if not doi or (record.csl.get("type") == "article" and record.identifier(ARXIV)):
        return writing.address(record)
    return doi if doi.startswith("http") else WorkId(DOI, doi).address


def _bracketed(details: list[str]) -> str:
    return f" ({', '.join(filter(None, details))})" if any(details) else ""


def _plain(csl: Csl, name: str) -> str:
    return markup.plain(writing.text(csl, name))


def _stopped(text: str) -> str:
    return text if not text or text.endswith((".", "?", "!")) else f"{text}."
