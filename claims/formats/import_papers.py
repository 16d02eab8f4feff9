"""Bringing a debate file's papers into the library, with their citations and passages."""

from collections import Counter
from dataclasses import replace

from claims.formats import ids, import_matching, model, versions
from claims.formats.import_notes import Remarks
from claims.formats.import_rows import Additions
from corpus.models import Citation, Passage
from corpus.services import documents, passages
from cruxcore.history import log
from cruxcore.history.log import EXAMPLE, Actor
from cruxcore.history.models import Event
from papers import names
from papers.models import Paper
from papers.record import Record, WorkId, year_of
from papers.services import differences, editing, library
from papers.titles import is_distinctive


def uid_of(paper: model.Paper) -> str:
    """The uid that this paper gets, if it is new to a library."""
    if paper.id and ids.is_random(paper.id):
        return paper.id
    record = _record(paper)
    described = (record.title, names.byline(paper.csl), record.year)
    return ids.derived(paper.citekey, record.identifiers[:1] or described)


class Shelf:
    """The library's paper for each of a file's citekeys."""

    def __init__(
        self,
        actor: Actor,
        additions: Additions,
        created: Counter[str],
        notes: list[str],
        remarks: Remarks,
    ) -> None:
        self._remarks = remarks
        self.papers: dict[str, Paper] = {}
        self._actor, self._additions, self._created, self._notes = actor, additions, created, notes
        self._new: set[Paper] = set()
        self._unplaced: dict[Paper, None] = {}
        self._passages: dict[tuple[str, ...], Passage] = {}

    def admit(self, file: model.DebateFile) -> None:
        for paper in file.papers:
            known = self._find(paper)
            self.papers[paper.citekey] = self._join(paper, known) if known else self._create(paper)
        for paper in file.papers:
            self._cite(self.papers[paper.citekey], [self.papers[key] for key in paper.cites])
        for citekey, passage in file.passages():
            if passage.quote and self.papers[citekey] not in self._new:
                self._reveal(self.papers[citekey], passage)

    def passage(self, owner: str | None, passage: model.Passage) -> Passage:
        paper = self.papers[passage.paper or owner or ""]
        key = (paper.uid, passage.identity, passage.prefix, passage.suffix)
        if key not in self._passages:
            known = passage.model_dump(exclude={"paper", "version"})
            if passage.version:
                known["merged_from"] = versions.stored(self._actor, paper, passage.version)
            if paper in self._new:
                known |= {"fingerprint": passage.identity, "state": Passage.State.WAITING}
                row = self._additions.add(Passage(paper=paper, **known))
                # Words given without their context are the first such that came.
                self._passages.setdefault((paper.uid, passage.identity, "", ""), row)
            else:
                row = passages.expect(self._actor, paper, **known)
            self._passages[key] = row
            if row.state == Passage.State.WAITING:
                self._unplaced[paper] = None
        return self._passages[key]

    def compare(self, row: Passage, given: model.Passage) -> None:
        """A passage's page is the library's own once it has a text, so it is no difference."""
        if given.comment and not row.comment and not import_matching.past_values(row, "comment"):
            log.update(self._actor, row, {"comment": given.comment})
        elif given.comment and given.comment != row.comment:
            self._remarks.differs(row, "comment", row.comment, given.comment)
        is_placed = row.document and row.document.pages
        if given.page and given.page != row.page and not is_placed:
            self._remarks.differs(row, "page", str(row.page or ""), str(given.page))

    def anchor(self) -> None:
        """Look for the new passages in the texts that the library holds."""
        for paper in self._unplaced:
            if document := documents.current(paper):
                passages.reanchor(self._actor, document)
            passages.anchor_in_abstract(self._actor, paper)

    def _find(self, paper: model.Paper) -> Paper | None:
        if same := Paper.objects.filter(uid=uid_of(paper)).first():
            return library.by_citekey(same.citekey)
        record = _record(paper)
        found = library.match(record) or _namesake(paper, record)
        # Two entries of one file are two papers however alike, unless they have the same own id.
        if found in self._new and not (found and set(record.identifiers[:1]) & set(found.work_ids)):
            return None
        return found

    def _create(self, paper: model.Paper) -> Paper:
        plain = {"verified", "placeholder", "tags", "corrected", "library_only"}
        values = paper.model_dump(include=plain) | ({"private": True} if paper.private else {})
        row = library.create(
            self._actor, _record(paper), paper.kind, paper.citekey, uid=uid_of(paper), **values
        )
        if row.citekey != paper.citekey:
            self._notes.append(f"The citekey {paper.citekey} is taken: it became {row.citekey}.")
        if paper.withdrawn:
            editing.withdraw(self._actor, row)
        self._new.add(row)
        self._created["paper"] += 1
        return row

    def _join(self, paper: model.Paper, row: Paper) -> Paper:
        # Before all else, and in one direction only: no file makes a private draft public.
        if paper.library_only or paper.private:
            self._make_private(paper, row)
        if paper.withdrawn and not row.withdrawn_at:
            self._remarks.add("Withdrawn in the file, but left standing in this library", row)
        if paper.withdrawn or paper.placeholder:
            return row
        was_retracted = row.retracted
        record = _record(paper)
        # A catalogue's list of versions replaces the library's, but a file's only adds to it.
        others = dict.fromkeys([*(WorkId(*work) for work in row.versions), *record.versions])
        library.improve(self._actor, row, replace(record, versions=tuple(others)))
        library.revive(self._actor, row)
        if tags := [tag for tag in dict.fromkeys(paper.tags) if tag not in row.tags]:
            dropped = {tag for past in import_matching.past_values(row, "tags") for tag in past}
            tags = [tag for tag in tags if tag not in dropped]
            library.change(self._actor, row, {"tags": [*row.tags, *tags]})
        if row.retracted and not was_retracted:
            self._notes.append(
                f"The file marks {row.citekey} as retracted, so it no longer counts."
            )
        if row.withdrawn_at:
            self._notes.append(f"The paper {row.citekey} is withdrawn here, and stays so.")
        if self._actor.method != EXAMPLE:
            self._tell_differences(paper, row)
        return row

    def _make_private(self, paper: model.Paper, row: Paper) -> None:
        changes = {"private": True} | ({"library_only": True} if paper.library_only else {})
        if not row.private:
            self._notes.append(
                f"The file marks {row.citekey} as a private draft, so it is one here."
            )
        library.change(self._actor, row, changes)

    def _tell_differences(self, paper: model.Paper, row: Paper) -> None:
        for one in differences.between(row.record, _record(paper)):
            self._remarks.differs(row, one.label, one.ours, one.theirs)
        if library.by_citekey(paper.citekey) != row:
            self._remarks.differs(row, "citekey", row.citekey, paper.citekey)
        if paper.kind != row.kind:
            self._remarks.differs(row, "kind", row.kind, paper.kind)
        if set(paper.tags) - set(row.tags):
            self._remarks.differs(row, "tags", ", ".join(row.tags), ", ".join(paper.tags))
        if paper.retracted != row.retracted:
            where = "the file, but not here" if paper.retracted else "this library, and left so"
            self._remarks.add(f"Retracted in {where}", row)
        if row.private and not (paper.library_only or paper.private):
            self._remarks.add("Private in this library, and left so", row)

    def _cite(self, citing: Paper, cited: list[Paper]) -> None:
        if not cited:
            return
        known = {citing.pk, *citing.citations.values_list("paper", flat=True)}
        Citation.objects.bulk_create(
            Citation(
                citing=citing,
                paper=paper,
                text=paper.short_name,
                state=Citation.State.RESOLVED if paper.verified else Citation.State.UNVERIFIED,
            )
            for paper in dict.fromkeys(cited)
            if paper.pk not in known
        )

    def _reveal(self, paper: Paper, passage: model.Passage) -> None:
        """Give its words to a passage that was shared without them before."""
        if row := paper.passages.filter(fingerprint=passage.identity, quote="").first():
            words = passage.model_dump(include={"quote", "prefix", "suffix"})
            log.update(self._actor, row, {**words, "comment": row.comment or passage.comment})
            self._unplaced[paper] = None


def _record(paper: model.Paper) -> Record:
    works = tuple(WorkId(work.scheme, work.value) for work in paper.identifiers)
    others = tuple(WorkId(work.scheme, work.value) for work in paper.versions)
    return Record(paper.csl, works, retracted=paper.retracted, versions=others)


def _namesake(paper: model.Paper, record: Record) -> Paper | None:
    """What `library.match` cannot find: a short title under the same key, or one since edited."""
    candidates = [library.by_citekey(paper.citekey)]
    if not record.identifiers and is_distinctive(record.title):
        edits = Event.objects.filter(
            object_type="paper", action="edited", before__csl__title=record.title
        )
        candidates += Paper.objects.filter(pk__in=edits.values("object_id"), merged_into=None)
    return next((row for row in candidates if row and _was_described(row, record)), None)


def _was_described(row: Paper, record: Record) -> bool:
    if {work.scheme for work in row.work_ids} & {work.scheme for work in record.identifiers}:
        return False
    described = (record.title, names.byline(record.csl), record.year)
    return any(
        (csl.get("title", ""), names.byline(csl), year_of(csl)) == described
        for csl in (row.csl, *import_matching.past_values(row, "csl"))
    )
