"""A work that a citation may mean: one in the library, or only a catalogue's record so far."""

from dataclasses import dataclass
from typing import Any, Protocol

from cruxmap.papers import names
from cruxmap.papers.catalogues import markup
from cruxmap.papers.record import ARXIV, DOI, Record


@dataclass(frozen=True)
class Candidate:
    record: Record
    # Set if it is in the library.
    citekey: str = ""
    # False for a paper that the library knows only from somebody's citation.
    verified: bool = True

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
        return {"record": self.record.to_json(), "citekey": self.citekey, "verified": self.verified}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Candidate":
        return cls(Record.from_json(stored["record"]), stored["citekey"], stored["verified"])


class _HasCandidates(Protocol):
    @property
    def candidates(self) -> Any: ...


def of(citation: _HasCandidates) -> list[Candidate]:
    return [Candidate.from_json(stored) for stored in citation.candidates]
