"""A work that a citation may mean: one in the library, or only a catalogue's record so far."""

import hashlib
from dataclasses import dataclass
from typing import Any, Protocol

from papers import names
from papers.catalogues import markup
from papers.record import ARXIV, DOI, Record


@dataclass(frozen=True)
class Candidate:
    record: Record
    # Set if it is in the library.
    citekey: str = ""
    # False for a paper that the library knows only from somebody's citation.
    verified: bool = True
    # The words of the search that found it. Empty if the text around the citation ranked it.
    query: str = ""

    @property
    def key(self) -> str:
        """Names the work wherever it stands in a list."""
        name = self.arxiv_id or self.doi or self.citekey or str(self)
        return hashlib.sha256(name.encode()).hexdigest()[:20]

    @property
    def title(self) -> str:
        return markup.plain(self.record.title)

    @property
    def byline(self) -> str:
        return names.byline(self.record.csl)

    @property
    def year(self) -> int | None:
        return self.record.year

    @property
    def abstract(self) -> str:
        return str(self.record.csl.get("abstract", ""))

    @property
    def arxiv_id(self) -> str | None:
        return self.record.identifier(ARXIV)

    @property
    def doi(self) -> str | None:
        return self.record.identifier(DOI)

    def __str__(self) -> str:
        credit = ", ".join(filter(None, [self.byline, str(self.year or "")]))
        return f"“{self.title}” ({credit})" if credit else f"“{self.title}”"

    def to_json(self) -> dict[str, Any]:
        work = {"record": self.record.to_json(), "citekey": self.citekey, "verified": self.verified}
        return work | {"query": self.query} if self.query else work

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Candidate":
        record = Record.from_json(stored["record"])
        return cls(record, stored["citekey"], stored["verified"], stored.get("query", ""))


class _HasCandidates(Protocol):
    @property
    def candidates(self) -> Any: ...


def of(citation: _HasCandidates) -> list[Candidate]:
    """The latest search's results and then the ranked ones, each work once."""
    works: dict[str, Candidate] = {}
    for one in map(Candidate.from_json, citation.candidates):
        works.setdefault(one.key, one)
    return list(works.values())


def ranked(citation: _HasCandidates) -> list[Candidate]:
    return [Candidate.from_json(one) for one in citation.candidates if not one.get("query")]


def searched(citation: _HasCandidates) -> list[Candidate]:
    return [Candidate.from_json(one) for one in citation.candidates if one.get("query")]
