"""A paper's citations as a reading list: each work once, with every place that mentions it."""

from collections import Counter
from dataclasses import dataclass

from cruxmap.corpus.citations import report
from cruxmap.corpus.models import Citation
from cruxmap.papers.models import Paper

# The gravest first. The other kinds of finding accuse nobody, and are shown apart.
_FAULTS = ("retracted", "wrong-identifier", "wrong-author", "wrong-year")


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
        audit = report.audit(paper)
        self.works = _works(audit)
        self.states = Counter(work.citation.state for work in self.works)
        self.faults = _of_kinds(audit, *_FAULTS)
        self.unchecked = _of_kinds(audit, "not-found")
        self.undiscussed = _of_kinds(audit, "never-discussed")

    @property
    def verdict(self) -> str:
        total, matched = len(self.works), self.states[Citation.State.RESOLVED]
        if not total:
            return "No citations were found in it."
        works = "one work" if total == 1 else f"{total} works"
        if matched == total:
            share = "matched" if total == 1 else "all matched"
        else:
            share = f"{matched or 'none'} matched"
        opening = f"It cites {works}, {share} to a record"
        if faulty := len({citation.pk for citation, _ in self.faults}):
            needs = "one citation needs" if faulty == 1 else f"{faulty} citations need"
            return f"{opening}, and {needs} correcting."
        if waiting := self.states[Citation.State.PENDING]:
            return f"{opening} so far, with {waiting} still to be checked."
        return f"{opening}, and nothing was found amiss." if matched else f"{opening}."


def _of_kinds(audit: report.Audit, *kinds: str) -> list[tuple[Citation, dict[str, str]]]:
    return [
        (c, finding) for kind in kinds for c, finding in audit.findings if finding["kind"] == kind
    ]


def _works(audit: report.Audit) -> list[Work]:
    """Those in the library come first, each part in the order of the text."""
    works: dict[tuple[int | None, int], Work] = {}
    of_entry = {}
    for citation in audit.works:
        key = (citation.paper_id, 0 if citation.paper_id else citation.pk)
        of_entry[citation.pk] = works.setdefault(key, Work(citation, []))
    for place in audit.places:
        if place.document_id and (work := of_entry.get(place.entry_id or place.pk)):
            work.places.append(place)
    return sorted(works.values(), key=lambda work: not work.citation.paper_id)
