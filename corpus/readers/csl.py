"""Records from CSL items as manuscripts hold them: in JSON, in front matter, or in Word's fields.

Only fields of a known shape are kept, since people write these by hand.
"""

from typing import Any

from corpus.readers import bylines
from cruxcore.text.normalize import one_line
from papers import identifiers
from papers.catalogues import fields
from papers.record import Csl, Record

_TEXTS = ("type", "title", "container-title", "publisher", "volume", "issue", "page", "DOI", "URL")
_NAME_PARTS = ("family", "given", "literal", "suffix", "non-dropping-particle", "dropping-particle")


def records(items: object) -> dict[str, Record]:
    listed = [item for item in _list(items) if isinstance(item, dict)]
    found = {_text(item.get("id")): _record(item) for item in reversed(listed)}
    return {key: r for key, r in found.items() if key and (r.title or r.identifiers)}


def _record(written: dict[Any, Any]) -> Record:
    item = {str(name).lower(): value for name, value in written.items()}
    csl: Csl = {name: _text(item.get(name.lower())) for name in _TEXTS}
    for role in ("author", "editor"):
        csl[role] = list(filter(None, map(_person, _list(item.get(role)))))
    csl["issued"] = _issued(item.get("issued"))
    csl["type"] = csl["type"] or "document"
    works = fields.works_named(
        [csl["DOI"], f"doi:{csl['DOI']}", csl["URL"], _text(item.get("number"))]
    )
    # Zotero keeps a preprint's number in its note, and Mendeley in a journal's name.
    for remark in (_text(item.get("note")), csl["container-title"]):
        if not works and remark.lower().startswith("arxiv"):
            works = tuple(found.id for found in identifiers.find(remark)[:1])
    return Record(fields.filled(csl), works)


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: object) -> str:
    return one_line(str(value)) if isinstance(value, str | int) else ""


def _person(person: object) -> Csl:
    if isinstance(person, dict):
        return fields.filled({part: _text(person.get(part)) for part in _NAME_PARTS})
    family, comma, given = _text(person).partition(", ")
    return fields.filled({"family": family, "given": given} if comma else {"literal": family})


def _issued(date: object) -> Csl:
    date = next(iter(_list(date)), None)
    if not isinstance(date, dict):
        return fields.issued(bylines.date(_text(date)))
    parts = next(iter(_list(date.get("date-parts"))), None)
    parts = parts or [date.get(part) for part in ("year", "month", "day")]
    written = bylines.date(_text(date.get("raw") or date.get("literal")))
    return fields.issued(_text(part)[:4] for part in _list(parts)) or fields.issued(written)
