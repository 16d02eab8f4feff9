"""Where each claim stands: the well-founded fixpoint of four rules (docs/status.md).

Applied round by round, the rules only ever shrink the live set and grow the firm set. So we grow
the live set once, with nothing firm, and then pass on single changes: a link or claim becomes
firm, or stops being live. Each happens at most once to each, however many rounds it would take.

Counting a claim's live supports cannot tell that the ones left only go round in a circle. So each
live claim remembers the link that first gave it standing. When nothing else is left to pass on,
claims that lost that link look for another way back to a paper. Only this step can repeat work.

Settling a claim that is live but not firm is one more such change, in either direction. So
`settled_each_way` goes on from a copy of the finished state, and visits only what then changes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, Self

from cruxmap.claims.reasoning.graph import Arrow, Basis, Kind, Status


class Standing(NamedTuple):
    live: bool
    firm: bool


_NONE_FIXED: Mapping[int, Standing] = MappingProxyType({})
# What a fixpoint changes as it settles. Its queues are left out: they end empty.
_PROGRESS = (
    *("live_claims", "firm_claims", "live_links", "firm_links", "defeated", "firmly_supported"),
    *("live_supports", "live_rebuttals", "doubts", "footing"),
)


@dataclass(frozen=True)
class Evaluation:
    """What follows from a set of links. An id that it has not seen has no standing."""

    claims: set[int]
    """The claims asked for, those fixed, and those that a link touches."""
    defeated: set[int]
    """The links that a firm link undercuts."""
    _live_claims: set[int]
    _firm_claims: set[int]
    _live_links: set[int]
    _firm_links: set[int]
    _rebutted: set[int]

    @classmethod
    def of(
        cls, statuses: Mapping[int, str], links: Mapping[int, Standing], defeated: set[int]
    ) -> Self:
        """An evaluation that was made earlier, and stored."""

        def having(*wanted: Status) -> set[int]:
            return {claim for claim, status in statuses.items() if status in wanted}

        return cls(
            set(statuses),
            defeated,
            having(Status.SUPPORTED, Status.TENTATIVE, Status.CONTESTED),
            having(Status.SUPPORTED),
            {id for id, standing in links.items() if standing.live},
            {id for id, standing in links.items() if standing.firm},
            having(Status.CONTESTED, Status.OPPOSED),
        )

    def claims_differing(self, other: Self) -> set[int]:
        """The claims that have another status in `other`."""
        return (
            (self._live_claims ^ other._live_claims)
            | (self._firm_claims ^ other._firm_claims)
            | (self._rebutted ^ other._rebutted)
        )

    def links_differing(self, other: Self) -> set[int]:
        return (self._live_links ^ other._live_links) | (self._firm_links ^ other._firm_links)

    def claim(self, id: int) -> Standing:
        return Standing(id in self._live_claims, id in self._firm_claims)

    def link(self, id: int) -> Standing:
        return Standing(id in self._live_links, id in self._firm_links)

    def status(self, claim_id: int) -> Status:
        if claim_id in self._firm_claims:
            return Status.SUPPORTED
        if claim_id in self._live_claims:
            return Status.CONTESTED if claim_id in self._rebutted else Status.TENTATIVE
        return Status.OPPOSED if claim_id in self._rebutted else Status.OPEN


def evaluate(
    arrows: Iterable[Arrow],
    claims: Iterable[int] = (),
    fixed_claims: Mapping[int, Standing] = _NONE_FIXED,
    fixed_links: Mapping[int, Standing] = _NONE_FIXED,
) -> Evaluation:
    """Apply the rules. A fixed claim or link keeps its given standing, whatever points at it.

    Fixing serves to evaluate part of a graph against the stored standing of its boundary, and to
    ask what would follow if a claim were settled.
    """
    fixpoint = _Fixpoint(arrows, fixed_claims, fixed_links)
    fixpoint.settle()
    return fixpoint.evaluation({*claims, *fixed_claims, *fixpoint.touched})


def settled_each_way(
    arrows: Iterable[Arrow], claims: Iterable[int]
) -> Iterator[tuple[int, Evaluation, Evaluation]]:
    """Each of these claims that is contested, with what follows if it is fixed firm, and out."""
    fixpoint = _Fixpoint(arrows, _NONE_FIXED, _NONE_FIXED)
    fixpoint.settle()
    for claim in claims:
        if claim in fixpoint.live_claims and fixpoint.live_rebuttals[claim]:
            yield claim, fixpoint.supposing(claim, True), fixpoint.supposing(claim, False)


class _Fixpoint:
    def __init__(
        self,
        arrows: Iterable[Arrow],
        fixed_claims: Mapping[int, Standing],
        fixed_links: Mapping[int, Standing],
    ) -> None:
        self.links = {arrow.id: arrow for arrow in arrows}
        self.fixed_claims = fixed_claims
        self.fixed_links = fixed_links
        self.touched: set[int] = set()
        self.links_from: defaultdict[int, list[Arrow]] = defaultdict(list)
        self.supports: defaultdict[int, list[Arrow]] = defaultdict(list)
        for link in self.links.values():
            if link.source_claim is not None:
                self.touched.add(link.source_claim)
                self.links_from[link.source_claim].append(link)
            if link.target_claim is not None:
                self.touched.add(link.target_claim)
                if link.kind == Kind.SUPPORTS:
                    self.supports[link.target_claim].append(link)

        self.live_claims = {id for id, standing in fixed_claims.items() if standing.live}
        self.firm_claims = {id for id, standing in fixed_claims.items() if standing.firm}
        self.live_links = {id for id, standing in fixed_links.items() if standing.live}
        self.firm_links = {id for id, standing in fixed_links.items() if standing.firm}
        self.defeated: set[int] = set()
        self.firmly_supported: set[int] = set()
        self.live_supports: Counter[int] = Counter()
        self.live_rebuttals: Counter[int] = Counter()
        # For each link, how many things keep it from being firm.
        self.doubts = dict.fromkeys(self.links, 0)
        # For each live claim, a supporting link that leads back to a paper without a circle.
        self.footing: dict[int, int] = {}
        self.lost_footing: list[int] = []
        self.newly_firm = [self.links[id] for id in self.firm_links if id in self.links]
        self.newly_out: list[Arrow] = []

    def settle(self) -> None:
        self._grow_live()
        self._count()
        self._pass_on()

    def evaluation(self, claims: set[int]) -> Evaluation:
        return Evaluation(
            claims,
            self.defeated,
            self.live_claims,
            self.firm_claims,
            self.live_links,
            self.firm_links,
            {claim for claim, count in self.live_rebuttals.items() if count},
        )

    def supposing(self, claim: int, holds: bool) -> Evaluation:
        """Settle a claim that is live but not firm, leaving this fixpoint as it is."""
        fork = copy(self)
        for name in _PROGRESS:
            setattr(fork, name, getattr(self, name).copy())
        if holds:
            del fork.footing[claim]
            fork._make_claim_firm(claim)
        else:
            fork._put_claim_out(claim)
        fork.fixed_claims = {**self.fixed_claims, claim: Standing(holds, holds)}
        fork._pass_on()
        return fork.evaluation(self.touched)

    def _pass_on(self) -> None:
        while self.newly_firm or self.newly_out or self.lost_footing:
            if self.newly_firm:
                self._pass_on_firm(self.newly_firm.pop())
            elif self.newly_out:
                self._pass_on_out(self.newly_out.pop())
            else:
                self._drop_circular_support()

    def _grow_live(self) -> None:
        reached = [
            link
            for link in self.links.values()
            if link.id in self.live_links
            or link.source_claim is None
            or link.source_claim in self.live_claims
        ]
        for link in reached:
            if link.id in self.fixed_links and link.id not in self.live_links:
                continue
            self.live_links.add(link.id)
            claim = link.target_claim
            if claim is None or claim in self.live_claims or claim in self.fixed_claims:
                continue
            if link.kind == Kind.SUPPORTS:
                self.live_claims.add(claim)
                self.footing[claim] = link.id
                reached.extend(self.links_from[claim])

    def _count(self) -> None:
        for link in self.links.values():
            if link.source_claim is None:
                self.doubts[link.id] += link.basis != Basis.FINDING
            else:
                self.doubts[link.id] += link.source_claim not in self.firm_claims
            live = link.id in self.live_links
            if link.target_claim is not None:
                if live and link.kind == Kind.SUPPORTS:
                    self.live_supports[link.target_claim] += 1
                elif live and link.kind == Kind.REBUTS:
                    self.live_rebuttals[link.target_claim] += 1
            elif link.target_link in self.doubts and (live or link.kind == Kind.UNDERPINS):
                self.doubts[link.target_link] += 1
        for id, doubts in self.doubts.items():
            if not doubts:
                self._make_link_firm(id)

    def _pass_on_firm(self, link: Arrow) -> None:
        if link.target_claim is not None:
            if link.kind == Kind.SUPPORTS:
                self.firmly_supported.add(link.target_claim)
                self._make_claim_firm_if_due(link.target_claim)
        elif link.target_link in self.links:
            if link.kind == Kind.UNDERPINS:
                self._lift_doubt(link.target_link)
            else:
                self.defeated.add(link.target_link)
                self._put_link_out(self.links[link.target_link])

    def _pass_on_out(self, link: Arrow) -> None:
        claim = link.target_claim
        if claim is None:
            if link.kind == Kind.UNDERCUTS and link.target_link in self.links:
                self._lift_doubt(link.target_link)
        elif link.kind == Kind.REBUTS:
            self.live_rebuttals[claim] -= 1
            self._make_claim_firm_if_due(claim)
        elif link.kind == Kind.SUPPORTS:
            self.live_supports[claim] -= 1
            if not self.live_supports[claim]:
                self._put_claim_out(claim)
            elif self.footing.get(claim) == link.id:
                self.lost_footing.append(claim)

    def _lift_doubt(self, link_id: int) -> None:
        self.doubts[link_id] -= 1
        if not self.doubts[link_id]:
            self._make_link_firm(link_id)

    def _make_link_firm(self, link_id: int) -> None:
        if link_id not in self.fixed_links:
            self.firm_links.add(link_id)
            self.newly_firm.append(self.links[link_id])

    def _make_claim_firm_if_due(self, claim: int) -> None:
        if claim in self.firm_claims or claim in self.fixed_claims:
            return
        if claim in self.firmly_supported and not self.live_rebuttals[claim]:
            self._make_claim_firm(claim)

    def _make_claim_firm(self, claim: int) -> None:
        self.firm_claims.add(claim)
        for link in self.links_from[claim]:
            self._lift_doubt(link.id)

    def _put_link_out(self, link: Arrow) -> None:
        if link.id in self.live_links and link.id not in self.fixed_links:
            self.live_links.remove(link.id)
            self.newly_out.append(link)

    def _put_claim_out(self, claim: int) -> None:
        if claim in self.live_claims and claim not in self.fixed_claims:
            self.live_claims.remove(claim)
            del self.footing[claim]
            for link in self.links_from[claim]:
                self._put_link_out(link)

    def _drop_circular_support(self) -> None:
        """Find a new footing for each claim that lost its own, or put the claim out."""
        adrift = self._claims_adrift()
        offers = [
            link
            for claim in adrift
            for link in self.supports[claim]
            if link.source_claim not in adrift or link.id in self.fixed_links
        ]
        for link in offers:
            claim = link.target_claim
            if claim in adrift and link.kind == Kind.SUPPORTS and link.id in self.live_links:
                adrift.remove(claim)
                self.footing[claim] = link.id
                offers.extend(self.links_from[claim])
        for claim in adrift:
            self._put_claim_out(claim)

    def _claims_adrift(self) -> set[int]:
        """The live claims that lost their footing, and all whose footing rests on them."""
        adrift: set[int] = set()
        while self.lost_footing:
            claim = self.lost_footing.pop()
            if claim in self.live_claims and claim not in adrift:
                adrift.add(claim)
                self.lost_footing.extend(
                    link.target_claim
                    for link in self.links_from[claim]
                    if link.target_claim is not None
                    and self.footing.get(link.target_claim) == link.id
                    and link.id not in self.fixed_links
                )
        return adrift
