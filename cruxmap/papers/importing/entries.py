"""Storing entries, a batch to a transaction, so that other writers never wait long.

An entry is the user's own record. It replaces a guess and fills in any other record, and a
catalogue may later only fill it in. A paper remembers the entries that made or changed it, so that
importing one again changes nothing, whatever a person has edited since.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cruxmap.history import bulk, log
from cruxmap.history.log import Actor, writing
from cruxmap.papers import library
from cruxmap.papers.bibliography import biblatex, bibtex, csl_json, format_reading, ris, table
from cruxmap.papers.bibliography.entry import Entry, Parsed, Problem, whole_title, with_whole_title
from cruxmap.papers.importing.keys import Keys, usable
from cruxmap.papers.importing.matching import Shelf, fingerprint
from cruxmap.papers.models import Identifier, Paper
from cruxmap.papers.record import FORMER_KEY, Record, WorkId, set_subtitle
from cruxmap.papers.signals import paper_changed

_AT_ONCE = 500
_WRITERS = {
    "bibtex": (bibtex.write, biblatex.write),
    "ris": (ris.write,),
    "csl-json": (csl_json.write,),
    "csv": (table.write,),
}


class Outcome(NamedTuple):
    entry: Entry
    paper: Paper | None
    is_new: bool = False
    problem: Problem | None = None


def add(
    actor: Actor, parsed: Parsed, reason: str, then: Callable[[list[Outcome]], None]
) -> Iterator[int]:
    """Yields how many entries are done. `then` runs inside each batch's transaction."""
    in_file = {usable(entry.key).lower() for entry in parsed.entries}
    for start in range(0, len(parsed.entries), _AT_ONCE):
        entries = parsed.entries[start : start + _AT_ONCE]
        with writing():
            batch = _Batch(actor, entries, Keys(in_file), parsed.format, reason)
            outcomes = [batch.take(entry) for entry in entries]
            batch.save()
            then(outcomes)
        yield start + len(entries)


class _Batch:
    def __init__(
        self, actor: Actor, entries: Sequence[Entry], keys: Keys, format: str, reason: str
    ) -> None:
        self._actor, self._keys, self._format, self._reason = actor, keys, format, reason
        self._shelf = Shelf(entries, filter(None, (keys.owner(usable(e.key)) for e in entries)))
        self._start_afresh()

    def take(self, entry: Entry) -> Outcome:
        if not entry.names_a_work:
            message = f"{entry.key or 'This entry'} has no title, author or identifier: left out."
            return Outcome(entry, None, problem=Problem(entry.line, message))
        mark = fingerprint(entry)
        paper, is_new = self._shelf.holder(mark), False
        if not paper:
            paper = self._shelf.match(entry, self._keys.owner(usable(entry.key)))
            if paper:
                self._fill_in(paper, entry, mark)
            else:
                paper, is_new = self._create(entry, mark), True
        message = self._remark(entry, paper, is_new)
        return Outcome(entry, paper, is_new, Problem(entry.line, message) if message else None)

    def save(self) -> None:
        actor, papers = self._actor, bulk.insert(self._unsaved)
        bulk.insert(
            Identifier(paper=paper, **work._asdict()) for paper, work in self._unsaved_works
        )
        events = [log.event(actor, "created", paper, reason=self._reason) for paper in papers]
        events += (log.event(actor, "identified", p, reason=str(w)) for p, w in self._identified)
        bulk.insert(events)
        if changed := list(dict.fromkeys((*papers, *self._filled_in))):
            first, *others = changed
            paper_changed.send(Paper, actor=actor, paper=first, fields={"csl"}, others=others)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._unsaved: list[Paper] = []
        self._unsaved_works: list[tuple[Paper, WorkId]] = []
        self._filled_in: list[Paper] = []
        # What was added to a paper that was there already, which the history tells.
        self._identified: list[tuple[Paper, WorkId]] = []

    def _give(self, paper: Paper, works: list[WorkId]) -> None:
        self._shelf.put(paper, works)
        self._unsaved_works += ((paper, work) for work in works)

    def _create(self, entry: Entry, mark: WorkId) -> Paper:
        paper = Paper(
            citekey=self._keys.for_new(entry),
            csl=entry.record.csl,
            tags=list(entry.tags),
            verified=True,
            is_news=True,
        )
        paper.derive()
        self._give(paper, [*self._lacking(entry, paper), mark])
        self._unsaved.append(paper)
        return paper

    def _lacking(self, entry: Entry, paper: Paper) -> list[WorkId]:
        """The entry's identifiers and keys that no paper has yet."""
        keys = (WorkId(FORMER_KEY, key) for key in self._keys.further(entry, paper))
        works = (*entry.record.identifiers, *keys)
        return [w for w in works if not self._shelf.holder(w) and library.is_storable(w)]

    def _fill_in(self, paper: Paper, entry: Entry, mark: WorkId) -> None:
        if not paper.pk:
            self.save()
        if self._is_own_export(paper, entry):
            return
        changes: dict[str, object] = {}
        works = []
        if paper.placeholder:
            works.append(WorkId(FORMER_KEY, paper.citekey))
            paper.citekey = self._keys.for_new(entry)
            changes |= {"citekey": paper.citekey, "placeholder": False}
        is_guess = paper.placeholder or not (paper.verified or paper.kind == Paper.Kind.ESSAY)
        is_guess = is_guess and bool(entry.record.title or paper.placeholder)
        csl = library.combined(paper, entry.record, replaces=False)
        if is_guess:
            kept = {} if paper.placeholder else csl
            csl = kept | library.combined(paper, entry.record, replaces=True)
            changes["verified"] = True
        elif whole_title(Record(csl)) != whole_title(Record(paper.csl)) and paper.csl.get("title"):
            # The entry's subtitle belongs to the entry's title.
            csl = set_subtitle(csl, "")
        changes |= {"csl": csl, "tags": list(dict.fromkeys((*paper.tags, *entry.tags)))}
        works += self._lacking(entry, paper)
        if works or any(getattr(paper, name) != value for name, value in changes.items()):
            log.update(self._actor, paper, changes, reason=self._reason)
            self._give(paper, [*works, mark])
            self._filled_in.append(paper)
            self._identified += ((paper, work) for work in works)
        library.revive(self._actor, paper)

    def _is_own_export(self, paper: Paper, entry: Entry) -> bool:
        """An export adds addresses and notes, and loses details. Neither is the user's word."""
        if entry.key != paper.citekey:
            return False
        if entry.record.csl == paper.csl and list(entry.tags) == paper.tags:
            return not entry.former_keys or all(map(self._keys.owner, entry.former_keys))
        record = self._shelf.record(paper)
        return any(
            (echo.record, echo.tags) == (entry.record, entry.tags)
            for written in [Entry(paper.citekey, with_whole_title(record), tuple(paper.tags))]
            for write in _WRITERS[self._format]
            for echo in format_reading.READERS[self._format]("".join(write([written]))).entries
        )

    def _remark(self, entry: Entry, paper: Paper, is_new: bool) -> str:
        """What the user should know of the entry's key, or of where it went."""
        key, kept = entry.key, paper.citekey
        if paper.withdrawn_at:
            return f"{key or kept} was withdrawn from the library. Restore it on its page."
        if key == kept:
            return ""
        if not key:
            # Only BibTeX requires one.
            is_due = is_new and self._format == "bibtex"
            return f"This entry has no key, and is now {kept}." if is_due else ""
        if WorkId(FORMER_KEY, key) in self._shelf.record(paper).identifiers:
            return f"{key} is in the library as {kept}. Both keys find it."
        cause = "is taken (case is ignored)" if usable(key) == key else "cannot be used as it is"
        return f"The key {key[:200]} {cause}, so this entry is {kept}."
