"""DataCite, the registry of arXiv's own DOIs and of most data sets' and programs'.

It can stand in while arXiv refuses, and unlike arXiv's feed it knows a paper's licence.
"""

import re
from typing import Any
from urllib.parse import quote

from cruxcore.text.normalize import letters, one_line
from papers.catalogues import fields, markup
from papers.http import catalogue_client
from papers.names import Name, person, split_name
from papers.record import ARXIV, DOI, Csl, Record, WorkId

_NAME = "DataCite"
_TYPES = {
    "Book": "book",
    "BookChapter": "chapter",
    "ConferencePaper": "paper-conference",
    "Dataset": "dataset",
    "Dissertation": "thesis",
    "JournalArticle": "article-journal",
    "Preprint": "article",
    "Report": "report",
    "Software": "software",
}
_VERSIONS = {"IsVersionOf", "HasVersion", "IsNewVersionOf", "IsPreviousVersionOf", "IsIdenticalTo"}
_CATEGORY = re.compile(r"\(([a-z-]+(?:\.[\w-]+)?)\)$")

_Item = dict[str, Any]


class DataCite:
    def __init__(self, base_url: str, gate: catalogue_client.Gate) -> None:
        self._base_url = base_url.rstrip("/")
        self._gate = gate

    def fetch(self, work_id: WorkId) -> Record | None:
        """The record of an arXiv id or a DOI, or None if DataCite has none."""
        if work_id.scheme not in (ARXIV, DOI):
            return None
        doi = f"10.48550/arxiv.{work_id.value}" if work_id.scheme == ARXIV else work_id.value
        url = f"{self._base_url}/dois/{quote(doi, safe='')}"
        with self._gate.turn("datacite") as turn, catalogue_client.expecting_records(_NAME):
            reply = catalogue_client.get(_NAME, url, catalogue_client.JSON, turn=turn)
            if reply.is_unknown_work:
                return None
            return _record(reply.json()["data"]["attributes"])


def _record(item: _Item) -> Record:
    own = fields.registered(item["doi"])
    related = fields.works_named(
        _text(other, "relatedIdentifier")
        for other in item.get("relatedIdentifiers") or ()
        if other.get("relationType") in _VERSIONS
    )
    versions = tuple(work for work in related if work != own)
    csl: Csl = {
        "author": [name for entry in item.get("creators") or () if (name := _name(entry))],
        "custom": fields.filled({"licence": _first(item, "rightsList", "rightsUri")}),
    }
    if own.scheme != ARXIV:
        return Record(
            fields.filled(csl | _deposit(item, own)), (own,), "datacite", versions=versions
        )
    # The DOI that arXiv's feed gives as the journal's is a "version" here.
    journal = tuple(work for work in versions if work.scheme == DOI)[:1]
    csl |= _preprint(item, own, csl["custom"]) | {"DOI": journal[0].value if journal else ""}
    return Record(fields.filled(csl), (own, *journal), "datacite")


def _preprint(item: _Item, own: WorkId, custom: Csl) -> Csl:
    """The same fields as arXiv's feed gives. The texts hold TeX, not markup."""
    category = _CATEGORY.search(_first(item, "subjects", "subject", subjectScheme="arXiv"))
    version = _text(item, "version")
    details = {
        "arxiv_version": int(version) if version.isdecimal() else 0,
        "arxiv_category": category[1] if category else "",
        "arxiv_comment": _first(item, "descriptions", "description", descriptionType="Other"),
    }
    submitted = _first(item, "dates", "date", dateType="Submitted", dateInformation="v1")
    summary = _first(item, "descriptions", "description", descriptionType="Abstract")
    return fields.preprint(own.value, _first(item, "titles", "title"), summary) | {
        "issued": _date(submitted, item),
        "custom": custom | fields.filled(details),
    }


def _deposit(item: _Item, own: WorkId) -> Csl:
    title = _first(item, "titles", "title", titleType=None) or _first(item, "titles", "title")
    subtitle = _first(item, "titles", "title", titleType="Subtitle")
    summary = _first(item, "descriptions", "description", descriptionType="Abstract")
    publisher = item.get("publisher")
    container = item.get("container") or {}
    return {
        "type": _TYPES.get(_text(item.get("types") or {}, "resourceTypeGeneral"), "document"),
        "title": fields.with_subtitle(markup.inline(title), markup.inline(subtitle)),
        "issued": _date(_first(item, "dates", "date", dateType="Issued"), item),
        "abstract": markup.abstract(summary),
        "container-title": markup.plain(_text(container, "title")),
        "volume": _text(container, "volume"),
        "publisher": (
            _text(publisher, "name") if isinstance(publisher, dict) else _text(item, "publisher")
        ),
        "version": _text(item, "version"),
        "DOI": own.value,
        "URL": own.address,
    }


def _text(item: _Item, name: str) -> str:
    return one_line(str(item.get(name) or ""))


def _first(item: _Item, list_name: str, name: str, **wanted: str | None) -> str:
    """A field of the first entry in one of the item's lists that has the wanted values."""
    for entry in item.get(list_name) or ():
        if entry.get(name) and all(entry.get(key) == value for key, value in wanted.items()):
            return _text(entry, name)
    return ""


def _date(text: str, item: _Item) -> Csl:
    return fields.issued(text[:10].split("-")) or fields.issued([item.get("publicationYear")])


def _name(entry: _Item) -> Name:
    whole, given, family = (_text(entry, part) for part in ("name", "givenName", "familyName"))
    if not letters(whole + given + family):
        return {}
    if whole and entry.get("nameType") == "Organizational":
        return {"literal": whole}
    if not (given and family):
        return split_name(family or given or whole)
    # Depositors split organisations as if they were people: "Team, Gemini".
    joined = split_name(f"{given} {family}")
    return joined if "literal" in joined else person(given, family)
