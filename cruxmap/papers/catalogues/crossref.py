"""Crossref, the registry of most journals' and publishers' DOIs."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote

from cruxmap.folding import one_line
from cruxmap.papers.catalogues import fields, http, markup
from cruxmap.papers.names import Name, person, split_name
from cruxmap.papers.record import Record

_NAME = "Crossref"
_MOST_ROWS = 1000
# A longer address is refused, and a reference's telling words come first.
_LONGEST_QUERY = 600
_TYPES = {
    "book": "book",
    "book-chapter": "chapter",
    "book-part": "chapter",
    "book-section": "chapter",
    "dataset": "dataset",
    "dissertation": "thesis",
    "edited-book": "book",
    "journal-article": "article-journal",
    "monograph": "book",
    "peer-review": "review",
    "posted-content": "article",
    "proceedings": "book",
    "proceedings-article": "paper-conference",
    "reference-book": "book",
    "reference-entry": "entry-encyclopedia",
    "report": "report",
    "standard": "standard",
}
# After a correction, a partial retraction or an expression of concern, the work still stands.
_RETRACTIONS = {"retraction", "withdrawal", "removal"}
_VERSIONS = ("is-preprint-of", "has-preprint", "is-version-of", "has-version")


class Crossref:
    def __init__(self, base_url: str, gate: http.Gate, email: str = "") -> None:
        self._base_url = base_url.rstrip("/")
        self._gate = gate
        self._contact = {"mailto": email} if email else {}

    def fetch(self, doi: str) -> Record | None:
        """The DOI's record, or None if it is not one of Crossref's."""
        try:
            asked = fields.registered(doi)
        except ValueError:
            return None
        url = f"{self._base_url}/works/{quote(doi, safe='')}"
        with self._gate.turn("crossref"), http.expecting_records(_NAME):
            reply = http.get(_NAME, url, http.JSON, self._contact)
            if reply.is_unknown_work:
                return None
            record = _record(reply.json()["message"])
        # A DOI that was registered twice redirects to the one that was kept.
        return replace(record, identifiers=tuple(dict.fromkeys((*record.identifiers, asked))))

    def search(self, reference: str, limit: int) -> list[Record]:
        """The records nearest to a whole reference. Even the first may be another work."""
        query = one_line(reference)[:_LONGEST_QUERY]
        if not query or limit < 1:
            return []
        params = {"query.bibliographic": query, "rows": str(min(limit, _MOST_ROWS))}
        with self._gate.turn("crossref"), http.expecting_records(_NAME):
            reply = http.get(_NAME, f"{self._base_url}/works", http.JSON, params | self._contact)
            return [_record(item) for item in reply.json()["message"]["items"][:limit]]


def _record(item: dict[str, Any]) -> Record:
    own = fields.registered(item["DOI"])
    kind = _TYPES.get(item.get("type", ""), "document")
    # A chapter's containers are its series and then its book.
    container = _text(item, "container-title", -1 if kind == "chapter" else 0)
    dates = (_date(item, name) for name in ("issued", "published", "posted", "approved"))
    csl = {
        "type": kind,
        "title": fields.with_subtitle(
            markup.inline(_text(item, "title")), markup.inline(_text(item, "subtitle"))
        ),
        "author": _names(item.get("author")),
        "editor": _names(item.get("editor")),
        "issued": next(filter(None, dates), None),
        "container-title": markup.plain(container),
        "publisher": markup.plain(_publisher(item, kind)),
        "publisher-place": markup.plain(_text(item, "publisher-location")),
        "volume": _text(item, "volume"),
        "issue": _text(item, "issue"),
        "page": _text(item, "page") or _text(item, "article-number"),
        "edition": _text(item, "edition-number"),
        "ISBN": _text(item, "ISBN"),
        "ISSN": _text(item, "ISSN"),
        "abstract": markup.abstract(_text(item, "abstract")),
        "DOI": own.value,
        "URL": f"https://doi.org/{quote(own.value, safe='/():;')}",
    }
    relations = item.get("relation") or {}
    related = (other.get("id") or "" for name in _VERSIONS for other in relations.get(name, ()))
    return Record(
        fields.filled(csl),
        (own,),
        catalogue="crossref",
        retracted=any(
            _text(update, "type").lower() in _RETRACTIONS for update in item.get("updated-by") or ()
        ),
        versions=tuple(work for work in fields.works_named(related) if work != own),
    )


def _text(item: dict[str, Any], name: str, index: int = 0) -> str:
    value = item.get(name) or ""
    return one_line(str(value[index] if isinstance(value, list) else value))


def _date(item: dict[str, Any], name: str) -> dict[str, Any]:
    return fields.issued(((item.get(name) or {}).get("date-parts") or [[]])[0])


def _publisher(item: dict[str, Any], kind: str) -> str:
    """A preprint is cited by its server and a thesis by its university."""
    institutions = item.get("institution")
    if kind in ("article", "thesis") and institutions and isinstance(institutions, list):
        return _text(institutions[0], "name") or _text(item, "publisher")
    return _text(item, "publisher")


def _names(people: list[dict[str, Any]] | None) -> list[Name]:
    return [name for entry in people or () if (name := _name(entry))]


def _name(entry: dict[str, Any]) -> Name:
    given, family, suffix, literal = (
        markup.plain(_text(entry, part)) for part in ("given", "family", "suffix", "name")
    )
    if given and family:
        return person(given, family, suffix)
    return {"literal": literal} if literal else split_name(family or given)
