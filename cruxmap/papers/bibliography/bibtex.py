"""BibTeX, written for the classic program and read equally by Biber and Pandoc."""

import re
from collections.abc import Iterable, Iterator

from cruxmap.papers.bibliography import latex
from cruxmap.papers.bibliography.entry import Entry
from cruxmap.papers.names import Name, family_name
from cruxmap.papers.record import ARXIV, DOI, URL, Csl

# For each CSL type: the entry's type, and the fields that take its container and its publisher.
_TYPES = {
    "article-journal": ("article", "journal", "publisher"),
    "article-magazine": ("article", "journal", "publisher"),
    "article-newspaper": ("article", "journal", "publisher"),
    "book": ("book", "series", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "entry-encyclopedia": ("incollection", "booktitle", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "report": ("techreport", "series", "institution"),
    "thesis": ("phdthesis", "series", "school"),
}
_OTHER = ("misc", "howpublished", "publisher")
_PLAIN_FIELDS = {
    "volume": "volume",
    "edition": "edition",
    "publisher-place": "address",
    "ISBN": "isbn",
    "ISSN": "issn",
}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NOT_IN_KEY = re.compile(r"""[\s,{}()\\#%~"=\x00-\x1f]""")
_NAME_SEPARATOR = re.compile(r",|(?:^|\s)and(?:\s|$)", re.IGNORECASE)


def write(entries: Iterable[Entry]) -> Iterator[str]:
    """The text of a .bib file, an entry at a time."""
    taken: set[str] = set()
    for entry in entries:
        kind, fields = _fields(entry)
        lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
        if month := _month(entry.record.csl):
            lines.append(f"  month = {month},\n")
        yield f"@{kind}{{{_free_key(entry.key, taken)},\n{''.join(lines)}}}\n\n"


def _free_key(key: str, taken: set[str]) -> str:
    """The key itself, unless BibTeX could not read it or would take it for an earlier one."""
    free = stem = _NOT_IN_KEY.sub("-", key) or "untitled"
    copy = 1
    while free.lower() in taken:
        copy += 1
        free = f"{stem}-{copy}"
    taken.add(free.lower())
    return free


def _fields(entry: Entry) -> tuple[str, dict[str, str]]:
    record, csl = entry.record, entry.record.csl
    kind, container, publisher = _TYPES.get(csl.get("type", ""), _OTHER)
    if kind == "phdthesis" and "master" in _text(csl, "genre").lower():
        kind = "mastersthesis"
    custom = csl.get("custom") or {}
    venue = _text(csl, "container-title")
    notes = ("Retracted" if record.retracted else "", "" if venue else _text(custom, "journal_ref"))
    fields = {
        "author": _names(csl.get("author") or ()),
        "editor": _names(csl.get("editor") or ()),
        "title": latex.title(record.title),
        # Pandoc and Biber change the case of a book's title as they do a paper's.
        container: latex.title(venue) if container == "booktitle" else latex.escape(venue),
        "year": str(record.year or ""),
        "number": latex.escape(_text(csl, "issue") or _text(csl, "number")),
        "pages": latex.escape(re.sub(r"\s*[-–—]+\s*", "--", _text(csl, "page"))),
        publisher: latex.escape(_text(csl, "publisher")),
    }
    fields |= {
        name: latex.escape(str(csl[own])) for own, name in _PLAIN_FIELDS.items() if csl.get(own)
    }
    if arxiv_id := record.identifier(ARXIV):
        fields |= {
            "eprint": latex.verbatim(arxiv_id),
            "archivePrefix": "arXiv",
            "primaryClass": latex.escape(_text(custom, "arxiv_category")),
        }
    return kind, fields | {
        "doi": latex.verbatim(_text(csl, "DOI") or record.identifier(DOI) or ""),
        "url": latex.verbatim(_text(csl, "URL") or record.identifier(URL) or ""),
        "note": latex.escape(". ".join(filter(None, notes))),
        "keywords": ", ".join(_name_part(tag) for tag in entry.tags),
        "ids": ", ".join(_NOT_IN_KEY.sub("-", key) for key in entry.former_keys),
    }


def _text(csl: Csl, name: str) -> str:
    return str(csl.get(name) or "")


def _month(csl: Csl) -> str:
    try:
        month = int(csl["issued"]["date-parts"][0][1])
    except (LookupError, TypeError, ValueError):
        return ""
    return _MONTHS[month - 1] if 1 <= month <= 12 else ""


def _names(names: Iterable[Name]) -> str:
    return " and ".join(_name(name) for name in names if family_name(name).strip())


def _name(name: Name) -> str:
    """BibTeX's "von Last, Jr, First", the only one of its forms that is never ambiguous."""
    family, given, suffix = (name.get(part, "") for part in ("family", "given", "suffix"))
    if name.get("literal") or not family:
        return f"{{{latex.escape(family_name(name))}}}"
    particles = (name.get("dropping-particle"), name.get("non-dropping-particle"))
    # Unbraced, a word in lower case would be read as a particle, and a first word as a given name.
    whole = " " in family and (not given or any(word[0].islower() for word in family.split()))
    last = " ".join([*map(_name_part, filter(None, particles)), _name_part(family, whole)])
    if suffix:
        return f"{last}, {_name_part(suffix)}, {_name_part(given) or '{}'}"
    return f"{last}, {_name_part(given)}" if given.strip() else last


def _name_part(text: str, whole: bool = False) -> str:
    escaped = latex.escape(text)
    return f"{{{escaped}}}" if whole or _NAME_SEPARATOR.search(escaped) else escaped
