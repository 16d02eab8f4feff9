"""A paper's citations as a reading list: each work once, with every place that mentions it."""

from dataclasses import dataclass

from corpus.citations import audit_counts, report
from corpus.models import Citation
from papers.models import Paper


@dataclass(frozen=True)
class Work:
    # The first of its full citations.
    citation: Citation
    places: list[Citation]

    @property
    def mentions(self) -> int:
        return sum(not place.listed for place in self.places)

    @property
    def address(self) -> str | None:
        """The address that the text gives, or else the record's. It is shown as a link."""
        written = self.citation.as_written.url
        if written.lower().startswith(("http://", "https://")):
            return written
        return self.citation.paper.url if self.citation.paper else None


class ReadingList:
    def __init__(self, paper: Paper) -> None:
        self._audit = audit = report.audit(paper)
        self.works = _works(audit)
        self.states = audit.tally.states
        self.descriptions = [one for one in audit.works if audit_counts.is_description(one)]
        self.faults = _of_kinds(audit, *audit_counts.FAULTS)
        not_found = _of_kinds(audit, "not-found")
        self.unknown = [one for one in not_found if audit_counts.leads_nowhere(*one)]
        self.unchecked = [one for one in not_found if not audit_counts.leads_nowhere(*one)]
        self.undiscussed = _of_kinds(audit, "never-discussed")

    @property
    def verdict(self) -> str:
        return self._audit.verdict


def _of_kinds(audit: report.Audit, *kinds: str) -> list[tuple[Citation, dict[str, str]]]:
    return [
        (c, finding) for kind in kinds for c, finding in audit.findings if finding["kind"] == kind
    ]


def _works(audit: report.Audit) -> list[Work]:
    """Those in the library come first, each part in the order of the text."""
    works: list[Work] = []
    of_entry: dict[int, Work] = {}
    for citations in audit_counts.works(audit.works):
        works.append(work := Work(citations[0], []))
        of_entry |= {citation.pk: work for citation in citations}
    for place in audit.places:
        if place.document_id and (cited := of_entry.get(place.entry_id or place.pk)):
            cited.places.append(place)
    return sorted(works, key=lambda work: not work.citation.paper_id)
