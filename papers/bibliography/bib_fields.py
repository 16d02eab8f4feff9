"""What BibTeX and BibLaTeX write in the same way: keys, names and most fields."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator

from anyascii import anyascii

from papers import citekeys
from papers.bibliography import latex, writing
from papers.bibliography.entry import Entry
from papers.names import Name, family_name

_PLAIN = {"volume": "volume", "edition": "edition", "ISBN": "isbn", "ISSN": "issn"}
# What LaTeX, BibTeX, Biber or Pandoc refuses in a key.
_NOT_IN_KEY = re.compile(r"[^\w.:;?!/*@+&\[\]-]")
_NAME_SEPARATOR = re.compile(r"[,;]|(?:^|\s)and(?:\s|$)", re.IGNORECASE)
# A month is an abbreviation that the style spells out, so it takes no braces.
_UNBRACED = "month"


def key(citekey: str) -> str:
    """The citekey itself, unless a program could not read it.

    The stand-in depends on nothing but the citekey, so it is the same in every export.
    """
    if citekey.strip("*") and not _NOT_IN_KEY.search(citekey):
        return citekey
    stem = re.sub(r"[^A-Za-z0-9_.:/]+", "-", anyascii(citekey)).strip("-") or "untitled"
    return f"{stem}-{hashlib.sha256(citekey.encode()).hexdigest()[:6]}"


def write(
    entries: Iterable[Entry], describe: Callable[[Entry], tuple[str, dict[str, str]]]
) -> Iterator[str]:
    """A .bib file, an entry at a time. `describe` gives an entry's type and its fields."""
    taken: set[str] = set()
    for entry in entries:
        kind, fields = describe(entry)
        lines = "".join(
            f"  {name} = {value},\n" if name == _UNBRACED else f"  {name} = {{{value}}},\n"
            for name, value in fields.items()
            if value
        )
        # BibTeX takes keys that differ only in case for one.
        free = citekeys.first_free(key(entry.key), lambda tried: tried.lower() in taken)
        taken.add(free.lower())
        yield f"@{kind}{{{free},\n{lines}}}\n\n"


def opening(entry: Entry) -> dict[str, str]:
    csl = entry.record.csl
    return {
        "author": " and ".join(map(_name, writing.people(csl, "author"))),
        "editor": " and ".join(map(_name, writing.people(csl, "editor"))),
        "title": latex.title(entry.record.title),
    }


def publication(entry: Entry, container: str) -> dict[str, str]:
    """Where it appeared. `container` is the field that takes the journal's or the book's title."""
    csl = entry.record.csl
    venue, series = writing.text(csl, "container-title"), writing.text(csl, "collection-title")
    fields = {"series": latex.escape(series)}
    if venue:
        # Pandoc and Biber change the case of a book's title as they do a paper's.
        fields[container] = latex.title(venue) if container == "booktitle" else latex.escape(venue)
    fields["number"] = latex.escape(writing.text(csl, "issue") or writing.text(csl, "number"))
    fields["pages"] = latex.escape(re.sub(r"\s*[-–—]+\s*", "--", writing.text(csl, "page")))
    return fields | {name: latex.escape(writing.text(csl, own)) for own, name in _PLAIN.items()}


def closing(entry: Entry) -> dict[str, str]:
    record = entry.record
    return {
        "doi": latex.verbatim(writing.doi(record)),
        "url": latex.verbatim(writing.url(record)),
        "note": latex.escape(". ".join(writing.notes(record))),
        "abstract": latex.escape(writing.text(record.csl, "abstract")),
        "keywords": ", ".join(map(whole, entry.tags)),
        "ids": ", ".join(map(key, entry.former_keys)),
    }


def whole(text: str, always: bool = False) -> str:
    """Text that stays one item of a list of names, places or keywords."""
    if text.isascii() and text.isalpha() and not always and text.lower() != "and":
        return text
    escaped = latex.escape(text)
    return f"{{{escaped}}}" if always or _NAME_SEPARATOR.search(escaped) else escaped


def _name(name: Name) -> str:
    """BibTeX's "von Last, Jr, First", the only one of its forms that is never ambiguous."""
    family, given, suffix = (name.get(part, "") for part in ("family", "given", "suffix"))
    if name.get("literal") or not family:
        return whole(family_name(name), always=True)
    particles = (name.get("dropping-particle"), name.get("non-dropping-particle"))
    # Unbraced, a word in lower case would be read as a particle, and a first word as a given name.
    braced = " " in family and (not given or any(word[0].islower() for word in family.split()))
    last = " ".join([*map(whole, filter(None, particles)), whole(family, braced)])
    if suffix:
        return f"{last}, {whole(suffix)}, {whole(given) or '{}'}"
    return f"{last}, {whole(given)}" if given.strip() else last
