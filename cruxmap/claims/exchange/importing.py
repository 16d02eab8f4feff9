"""Bringing a debate file into the library.

An import only adds. A record that the library has already keeps its wording, and stays withdrawn
if a person withdrew it. The model has made the services' checks, and a file may hold what they
refuse, such as the links of a withdrawn claim, so most rows go straight to the history's log.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from cruxmap.claims import standing
from cruxmap.claims.exchange import identity, ids, integrity, model, opening
from cruxmap.claims.exchange.additions import Additions
from cruxmap.claims.exchange.shelving import Shelf
from cruxmap.claims.models import Attribution, Claim, Debate, Decision, Definition, Link, Position
from cruxmap.claims.services import claim_merging, claims, debates, link_folding, links, withdrawal
from cruxmap.errors import Invalid, Unreadable
from cruxmap.history import log
from cruxmap.history.log import EXAMPLE, IMPORT, Actor, writing
from cruxmap.history.models import Recorded

_R = TypeVar("_R", bound=Recorded)
_NAMED_IN_A_NOTE = 5


@dataclass
class Imported:
    debates: list[Debate] = field(default_factory=list)
    created: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)


def import_file(actor: Actor, data: bytes, name: str) -> Imported:
    """Read any format that `opening` knows. The notes begin with what could not be carried."""
    converted = opening.read(data, name)
    try:
        imported = import_records(actor, converted.file)
    except Invalid as error:
        raise Unreadable(f"{name}: {error}") from error
    imported.notes[:0] = converted.losses
    return imported


def import_records(actor: Actor, file: model.DebateFile) -> Imported:
    """For a file that has passed `integrity.check`."""
    return _Import(replace(actor, method=actor.method or IMPORT)).run(file)


class _Import:
    def __init__(self, actor: Actor) -> None:
        self.actor, self.result = actor, Imported()
        self.new = Additions(actor)
        self.shelf = Shelf(actor, self.new, self.result.created, self.result.notes)
        self.definitions: dict[str, Definition] = {}
        self.claims: dict[str, Claim] = {}
        self.merged: dict[str, Claim] = {}
        self.links: dict[str, Link] = {}
        self.debates: dict[str, Debate] = {}
        self.taken: Collection[str] = ()
        self.made: dict[tuple[Any, ...], list[Link]] = defaultdict(list)
        self.remarks: dict[str, list[str]] = {}

    @writing()
    def run(self, file: model.DebateFile) -> Imported:
        with standing.in_bulk(self.actor):
            self.shelf.admit(file)
            for definition in file.definitions:
                self.definitions[definition.id] = self._definition(definition)
            found = identity.find_all(Claim, {c.id: {"text": c.text} for c in file.claims})
            for claim in file.claims:
                self.claims[claim.id] = self._claim(claim, *found[claim.id])
            self.taken = Link.objects.in_bulk([link.id for link in file.links], field_name="uid")
            for link in integrity.in_order(file.links):
                self.links[link.id] = self._link(link)
            for debate in integrity.in_order(file.debates):
                self.debates[debate.id] = self._debate(debate, file.note)
            self.new.finish()
            self.shelf.anchor()
            standing.refresh(self.actor, Link.objects.all())
        # After the evaluation, which would take a new claim's first status for a demotion.
        for decision in file.decisions:
            self._decision(decision)
        self.new.finish()
        self.result.created.update(self.new.counts())
        del self.result.created["passage"]
        self.result.debates = [self.debates[d.id] for d in file.debates if not d.parent]
        for remark, named in self.remarks.items():
            more = f" and {len(named) - _NAMED_IN_A_NOTE} more" if named[_NAMED_IN_A_NOTE:] else ""
            self.result.notes.append(f"{remark}: {', '.join(named[:_NAMED_IN_A_NOTE])}{more}.")
        return self.result

    def _definition(self, given: model.Definition) -> Definition:
        wording = {"term": given.term, "sense": given.sense}
        row, uid = self._find(Definition, given.id, **wording)
        if row:
            self._meet(row, given.id, given.withdrawn, **wording)
            return row
        source = self.shelf.papers.get(given.source or "")
        passage = self.shelf.passage(given.source, given.passage) if given.passage else None
        self.new.save()
        row = Definition(uid=uid, source=source, passage=passage, **wording)
        return self.new.add(row, given.withdrawn)

    def _claim(self, given: model.Claim, row: Claim | None, uid: str) -> Claim:
        values = given.model_dump(include={"text", *claims.DETAILS})
        self._note_if_apart(given.id, row, uid)
        if row and row.merged_into_id:
            self._remark("Merged in this library, and read as the claim that was kept", given.id)
            self.merged[given.id], row = row, claim_merging.survivor(row)
        elif row:
            self._meet(row, given.id, given.withdrawn, **values)
        else:
            row = self.new.add(Claim(uid=uid, **values), given.withdrawn)
        self._relate(row, "definitions", [self.definitions[i] for i in given.definitions])
        self._attribute(row, given)
        return row

    def _link(self, given: model.Link) -> Link:
        paper = self.shelf.papers.get(given.source_paper or "")
        source = paper or self.claims[given.source_claim or ""]
        target = self.claims.get(given.target_claim or "") or self.links[given.target_link or ""]
        if not target.pk:
            self.new.save()
        if source == target:
            self.new.save()
            # Its ends are one claim here, so it stays with the merged one, and does not count.
            if left_behind := Link.objects.filter(uid=given.id, in_force=False).first():
                return left_behind
            source = self.merged.get(given.source_claim or "", source)
            target = self.merged.get(given.target_claim or "", target)
        shape = {"kind": given.kind.value, **links.ends(source, target)}
        row, uid = self._find_link(given, shape)
        basis = (given.basis or links.usual_basis(paper)) if paper else ""
        values = {"basis": basis, "note": given.note}
        if row:
            self._meet(row, given.id, given.withdrawn, **values)
        else:
            row = self.new.add(Link(uid=uid, **shape, **values), given.withdrawn)
            self.made[*shape.values()].append(row)
        held = set() if row in self.new else set(row.passages.values_list("fingerprint", flat=True))
        fresh = [passage for passage in given.passages if passage.identity not in held]
        self._relate(row, "passages", [self.shelf.passage(given.source_paper, p) for p in fresh])
        self._attribute(row, given)
        return row

    def _find_link(self, given: model.Link, shape: dict[str, Any]) -> tuple[Link | None, str]:
        """A link is known by its kind and ends, whatever its id."""
        ends = [end for name, end in shape.items() if name != "kind"]
        other_uid = ids.derived(given.id, shape["kind"], [end.uid for end in ends])
        # Only this import can have linked a record that it has just made.
        if any(end in self.new for end in ends):
            twins = self.made[*shape.values()]
        else:
            self.new.save()
            twins = list(Link.objects.filter(**shape))
        same = [twin for twin in twins if twin.uid in (given.id, other_uid)]
        if not given.withdrawn:
            # A link that a merge folded lives on in its twin.
            same = [twin for twin in same if not link_folding.is_folded(twin)]
            # Withdrawn twins that came with this file are its history, not a person's refusal.
            same += [twin for twin in twins if not twin.withdrawn_at]
            same += [twin for twin in twins if twin not in self.new]
        if same:
            return same[0], same[0].uid
        return None, other_uid if given.id in self.taken else given.id

    def _debate(self, given: model.Debate, file_note: str) -> Debate:
        values = {"question": given.question, "description": given.description}
        row, uid = self._find(Debate, given.id, question=given.question)
        if row:
            self._meet(row, given.id, given.withdrawn, **values)
        else:
            note = given.note or ("" if given.parent else file_note)
            slug = debates.free_slug(given.slug or given.question)
            parent = self.debates.get(given.parent or "")
            row = Debate(uid=uid, slug=slug, parent=parent, note=note, **values)
            self.new.add(row, given.withdrawn)
        earlier = list(row.positions.all())
        for position in given.positions:
            claim = self.claims[position.claim]
            if same := [p for p in earlier if p.claim_id == claim.pk]:
                if not position.withdrawn and all(p.withdrawn_at for p in same):
                    self._meet(same[-1], position.claim, withdrawn=False)
            elif position.withdrawn or not row.positions.filter(claim=claim, withdrawn_at=None):
                new = Position(debate=row, claim=claim, label=position.label)
                self.new.add(new, position.withdrawn)
        return row

    def _decision(self, given: model.Decision) -> None:
        values = given.model_dump(include={"text", "alternatives", "revisit_when"})
        row, uid = self._find(Decision, given.id, text=given.text)
        if row:
            self._meet(row, given.id, given.withdrawn, **values)
        else:
            row = Decision(uid=uid, needs_review=given.needs_review, **values)
            self.new.add(row, given.withdrawn)
        self._relate(row, "claims", [self.claims[i] for i in given.claims])

    def _attribute(self, subject: Claim | Link, given: model.Claim | model.Link) -> None:
        columns = ("paper", "user", "stance", "passage__fingerprint")
        earlier = set() if subject in self.new else set(subject.attributions.values_list(*columns))
        about: dict[str, Any] = {"claim" if isinstance(subject, Claim) else "link": subject}
        for said in given.attributions:
            paper, user = self.shelf.papers.get(said.paper or ""), said.user or ""
            words = said.passage.identity if said.passage else None
            if (paper.pk if paper else None, user, said.stance, words) not in earlier:
                passage = self.shelf.passage(said.paper, said.passage) if said.passage else None
                row = Attribution(
                    paper=paper, user=user, stance=said.stance, passage=passage, **about
                )
                self.new.add(row, said.withdrawn)

    def _find(self, table: type[_R], file_id: str, **wording: str) -> tuple[_R | None, str]:
        row, uid = identity.find(table, file_id, **wording)
        self._note_if_apart(file_id, row, uid)
        return row, uid

    def _note_if_apart(self, file_id: str, row: Recorded | None, uid: str) -> None:
        if not row and uid != file_id:
            self._remark("Added separately, as other records here have the same ids", file_id)

    def _meet(
        self, row: withdrawal.Withdrawable, file_id: str, withdrawn: bool, **values: str
    ) -> None:
        """The library has this record already: say where it differs from the file's."""
        if row.withdrawn_at and not withdrawn:
            last = log.events_of(row).filter(action="withdrawn").last()
            if last and last.method == EXAMPLE:
                # It went only with the example, and comes back unless it has been made again.
                with suppress(Invalid):
                    withdrawal.restore(self.actor, row)
            else:
                self._remark("Withdrawn in this library, and left so", file_id)
        elif withdrawn and not row.withdrawn_at:
            self._remark("Withdrawn in the file, but left standing in this library", file_id)
        if any(getattr(row, name) != value for name, value in values.items()):
            self._remark("Different in this library, whose version was kept", file_id)

    def _relate(self, row: Recorded, name: str, related: Sequence[Recorded]) -> None:
        """Add to a many-to-many field, except what a person has taken out of it."""
        if related and row in self.new:
            self.new.relate(row, name, related)
        elif related:
            self.new.save()
            past = {pk for pks in identity.past_values(row, name) for pk in pks}
            fresh = (one for one in related if one.pk not in past)
            log.set_related(self.actor, row, name, [*getattr(row, name).all(), *fresh])

    def _remark(self, remark: str, file_id: str) -> None:
        self.remarks.setdefault(remark, []).append(file_id)
