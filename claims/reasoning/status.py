"""Where each claim stands: the well-founded fixpoint of four rules (docs/status.md).

Applied round by round, the rules only ever shrink the live set and grow the firm set. So we grow
the live set once, with nothing firm, and then pass on single changes: a link or claim becomes
firm, or stops being live. Each happens at most once to each, however many rounds it would take.

Counting a claim's live supports cannot tell that the ones left only go round in a circle. So each
live claim remembers the link that first gave it standing. When nothing else is left to pass on,
claims that lost that link look for another way back to a paper. Only this step can repeat work.

Settling a claim that is live but not firm is one more such change, in either direction. So
`settled_each_way` goes on from the finished state, visits what then changes, and takes it back.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeVar

from claims.reasoning.graph import Arrow, Basis, Kind, Status

_T = TypeVar("_T")


class Standing(NamedTuple):
    live: bool
    firm: bool


_OUT, _LIVE, _FIRM = Standing(False, False), Standing(True, False), Standing(True, True)
_NONE_FIXED: Mapping[int, Standing] = MappingProxyType({})
# By a claim's standing: its status without a live rebuttal, and with one.
_STATUSES = {
    _FIRM: (Status.SUPPORTED, Status.SUPPORTED),
    _LIVE: (Status.TENTATIVE, Status.CONTESTED),
    _OUT: (Status.OPEN, Status.OPPOSED),
}
_STANDINGS = {status: standing for standing, both in _STATUSES.items() for status in both}
_NAMED = {status.value: status for status in Status}
# Looking up an enum's member costs more than the rest of a step.
_SUPPORTS, _REBUTS, _UNDERPINS, _FINDING = Kind.SUPPORTS, Kind.REBUTS, Kind.UNDERPINS, Basis.FINDING


@dataclass(frozen=True)
class Evaluation:
    """What follows from a set of links. An id that it has not seen has no standing."""

    defeated: set[int]
    """The links that a firm link undercuts."""
    _statuses: Mapping[int, Status]
    _links: Mapping[int, Standing]

    @classmethod
    def of(
        cls, statuses: Mapping[int, str], links: Mapping[int, Standing], defeated: set[int]
    ) -> Self:
        """An evaluation that was made earlier, and stored."""
        return cls(defeated, {claim: _NAMED[name] for claim, name in statuses.items()}, links)

    def claim(self, id: int) -> Standing:
        return _STANDINGS[self.status(id)]

    def link(self, id: int) -> Standing:
        return self._links.get(id, _OUT)

    def status(self, claim_id: int) -> Status:
        return self._statuses.get(claim_id) or Status.OPEN


class Fork(NamedTuple):
    """What follows if a contested claim proves true, and if it proves false."""

    claim: int
    links: dict[int, tuple[Standing, Standing]]
    """Each link that either outcome changes."""
    statuses: dict[int, tuple[Status, Status]]
    """The other claims that those links point at. No others can change."""


def evaluate(
    arrows: Iterable[Arrow],
    fixed_claims: Mapping[int, Standing] = _NONE_FIXED,
    fixed_links: Mapping[int, Standing] = _NONE_FIXED,
) -> Evaluation:
    """Apply the rules. A fixed claim or link keeps its given standing, whatever points at it.

    Fixing serves to evaluate part of a graph against the stored standing of its boundary.
    """
    fixpoint = _Fixpoint(arrows, fixed_claims, fixed_links)
    statuses = {claim: fixpoint.status(claim) for claim in fixpoint.claims}
    return Evaluation(set(fixpoint.defeated), statuses, fixpoint.links)


def settled_each_way(arrows: Iterable[Arrow], claims: Iterable[int]) -> Iterator[Fork]:
    """A fork for each of these claims that is contested."""
    fixpoint = _Fixpoint(arrows, _NONE_FIXED, _NONE_FIXED)
    for claim in claims:
        if fixpoint.claims.get(claim) is _LIVE and fixpoint.live_rebuttals[claim]:
            true_links, true_statuses = fixpoint.supposing(claim, True)
            false_links, false_statuses = fixpoint.supposing(claim, False)
            links, statuses = {}, {}
            for id in true_links | false_links:
                standing = fixpoint.links[id]
                links[id] = true_links.get(id, standing), false_links.get(id, standing)
            for id in true_statuses | false_statuses:
                status = fixpoint.status(id)
                statuses[id] = true_statuses.get(id, status), false_statuses.get(id, status)
            yield Fork(claim, links, statuses)


class _Fixpoint:
    def __init__(
        self,
        arrows: Iterable[Arrow],
        fixed_claims: Mapping[int, Standing],
        fixed_links: Mapping[int, Standing],
    ) -> None:
        self.arrows = {arrow.id: arrow for arrow in arrows}
        self.fixed_claims = set(fixed_claims)
        self.fixed_links = set(fixed_links)
        self.links_from: defaultdict[int, list[Arrow]] = defaultdict(list)
        self.links_to: defaultdict[int, list[Arrow]] = defaultdict(list)
        for link in self.arrows.values():
            if link.source_claim is not None:
                self.links_from[link.source_claim].append(link)
            if link.target_claim is not None:
                self.links_to[link.target_claim].append(link)

        self.claims = dict.fromkeys([*self.links_from, *self.links_to], _OUT) | _known(fixed_claims)
        self.links = dict.fromkeys(self.arrows, _OUT) | _known(fixed_links)
        self.defeated: list[int] = []
        self.firmly_supported = dict.fromkeys(self.claims, False)
        self.live_supports = dict.fromkeys(self.claims, 0)
        self.live_rebuttals = dict.fromkeys(self.claims, 0)
        # For each link, how many things keep it from being firm.
        self.doubts = dict.fromkeys(self.arrows, 0)
        # For each live claim, a supporting link that leads back to a paper without a circle.
        self.footing: dict[int, int] = {}
        self.lost_footing: list[int] = []
        self.newly_firm: list[Arrow] = []
        self.newly_out: list[Arrow] = []
        # The tables' earlier values, by which a supposition is taken back.
        self.journal: list[tuple[dict[int, Any], int, Any]] = []

        self._grow_live()
        self._count()
        self._pass_on()

    def status(self, claim: int) -> Status:
        return _STATUSES[self.claims[claim]][self.live_rebuttals[claim] > 0]

    def supposing(self, claim: int, holds: bool) -> tuple[dict[int, Standing], dict[int, Status]]:
        """The links that settling a live claim would change, and the claims that they point at."""
        self.journal.clear()
        defeats = len(self.defeated)
        if holds:
            self._make_claim_firm(claim)
        else:
            self._put_claim_out(claim)
        self.fixed_claims.add(claim)
        self._pass_on()
        links, statuses = {}, {}
        for table, id, _ in self.journal:
            if table is self.links:
                links[id] = table[id]
                target = self.arrows[id].target_claim
                if target is not None and target != claim:
                    statuses[target] = self.status(target)
        for table, id, earlier in reversed(self.journal):
            table[id] = earlier
        self.fixed_claims.remove(claim)
        del self.defeated[defeats:]
        return links, statuses

    def _put(self, table: dict[int, _T], id: int, value: _T) -> None:
        self.journal.append((table, id, table[id]))
        table[id] = value

    def _grow_live(self) -> None:
        claims, links = self.claims, self.links
        reached = [
            link
            for id, link in self.arrows.items()
            if link.source_claim is None or claims[link.source_claim].live or links[id].live
        ]
        for id, kind, _, _, claim, _, _ in reached:
            if id not in self.fixed_links:
                links[id] = _LIVE
            elif links[id] is _OUT:
                continue
            if kind != _SUPPORTS or claim is None:
                continue
            if claims[claim] is _OUT and claim not in self.fixed_claims:
                claims[claim] = _LIVE
                self.footing[claim] = id
                reached += self.links_from[claim]

    def _count(self) -> None:
        claims, links, doubts = self.claims, self.links, self.doubts
        for id, kind, _, source, claim, target_link, basis in self.arrows.values():
            if basis != _FINDING if source is None else claims[source] is not _FIRM:
                doubts[id] += 1
            live = links[id] is not _OUT
            if claim is None:
                if target_link in doubts and (live or kind == _UNDERPINS):
                    doubts[target_link] += 1
            elif live and kind == _SUPPORTS:
                self.live_supports[claim] += 1
            elif live and kind == _REBUTS:
                self.live_rebuttals[claim] += 1
        for id, link in self.arrows.items():
            if links[id] is _FIRM if id in self.fixed_links else not doubts[id]:
                links[id] = _FIRM
                self.newly_firm.append(link)

    def _pass_on(self) -> None:
        while True:
            if self.newly_firm:
                self._pass_on_firm(self.newly_firm.pop())
            elif self.newly_out:
                self._pass_on_out(self.newly_out.pop())
            elif self.lost_footing:
                self._drop_circular_support()
            else:
                return

    def _pass_on_firm(self, link: Arrow) -> None:
        claim = link.target_claim
        if claim is not None:
            if link.kind == _SUPPORTS and not self.firmly_supported[claim]:
                self._put(self.firmly_supported, claim, True)
                self._make_claim_firm_if_due(claim)
        elif link.target_link in self.arrows:
            if link.kind == _UNDERPINS:
                self._lift_doubt(self.arrows[link.target_link])
            else:
                self.defeated.append(link.target_link)
                self._put_link_out(self.arrows[link.target_link])

    def _pass_on_out(self, link: Arrow) -> None:
        claim = link.target_claim
        if claim is None:
            if link.kind != _UNDERPINS and link.target_link in self.arrows:
                self._lift_doubt(self.arrows[link.target_link])
        elif link.kind == _REBUTS:
            self._put(self.live_rebuttals, claim, self.live_rebuttals[claim] - 1)
            self._make_claim_firm_if_due(claim)
        elif link.kind == _SUPPORTS:
            self._put(self.live_supports, claim, self.live_supports[claim] - 1)
            if not self.live_supports[claim]:
                self._put_claim_out(claim)
            elif self.footing.get(claim) == link.id:
                self.lost_footing.append(claim)

    def _lift_doubt(self, link: Arrow) -> None:
        left = self.doubts[link.id] - 1
        self._put(self.doubts, link.id, left)
        if not left and link.id not in self.fixed_links:
            self._put(self.links, link.id, _FIRM)
            self.newly_firm.append(link)

    def _make_claim_firm_if_due(self, claim: int) -> None:
        due = self.firmly_supported[claim] and not self.live_rebuttals[claim]
        if due and self.claims[claim] is not _FIRM and claim not in self.fixed_claims:
            self._make_claim_firm(claim)

    def _make_claim_firm(self, claim: int) -> None:
        self._put(self.claims, claim, _FIRM)
        for link in self.links_from[claim]:
            self._lift_doubt(link)

    def _put_link_out(self, link: Arrow) -> None:
        if self.links[link.id] is not _OUT and link.id not in self.fixed_links:
            self._put(self.links, link.id, _OUT)
            self.newly_out.append(link)

    def _put_claim_out(self, claim: int) -> None:
        if self._may_fall(claim):
            self._put(self.claims, claim, _OUT)
            for link in self.links_from[claim]:
                self._put_link_out(link)

    def _may_fall(self, claim: int) -> bool:
        """A firm claim has a chain of firm links from a paper, whatever its footing."""
        return self.claims[claim] is _LIVE and claim not in self.fixed_claims

    def _drop_circular_support(self) -> None:
        """Find a new footing for each claim that lost its own, or put the claim out."""
        adrift = self._claims_adrift()
        offers = [
            link
            for claim in adrift
            for link in self.links_to[claim]
            if link.source_claim not in adrift or link.id in self.fixed_links
        ]
        for link in offers:
            claim = link.target_claim
            if claim in adrift and link.kind == _SUPPORTS and self.links[link.id] is not _OUT:
                adrift.remove(claim)
                self._put(self.footing, claim, link.id)
                offers += self.links_from[claim]
        for claim in adrift:
            self._put_claim_out(claim)

    def _claims_adrift(self) -> set[int]:
        """The live claims that lost their footing, and all whose footing rests on them."""
        adrift: set[int] = set()
        while self.lost_footing:
            claim = self.lost_footing.pop()
            if claim not in adrift and self._may_fall(claim):
                adrift.add(claim)
                self.lost_footing += [
                    link.target_claim
                    for link in self.links_from[claim]
                    if link.target_claim is not None
                    and self.footing.get(link.target_claim) == link.id
                    and link.id not in self.fixed_links
                ]
        return adrift


def _known(standings: Mapping[int, Standing]) -> dict[int, Standing]:
    """As this module's own three values, which are told apart by identity."""
    return {
        id: _FIRM if firm else _LIVE if live else _OUT for id, (live, firm) in standings.items()
    }
