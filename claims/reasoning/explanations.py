"""Which links decide a claim's status, and what keeps each of them from being settled.

A status depends only on the supports and rebuttals that point at the claim. Of each kind, those
that count decide it; where none counts, each needs accounting for. A supported claim needs only
its settled supports.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from claims.reasoning.graph import Arrow, Basis, Kind, Status
from claims.reasoning.status import Evaluation


class Flaw(Enum):
    # The link counts, but cannot be built on.
    UNDERCUT = auto()
    DOUBTFUL_PREMISE = auto()
    ONLY_ARGUED = auto()
    UNSETTLED_SOURCE = auto()
    # The link has no force.
    DEFEATED = auto()
    CIRCULAR = auto()
    NO_EVIDENCE = auto()
    RETRACTED = auto()


class Ground(NamedTuple):
    """A link, its flaw if it has one, and the undercut or premise that is to blame."""

    link: Arrow
    flaw: Flaw | None = None
    blamed: Arrow | None = None


class Why(NamedTuple):
    supports: list[Ground]
    objections: list[Ground]


def of_claim(claim: int, arrows: Iterable[Arrow], standing: Evaluation) -> Why:
    """`arrows` needs the links at the claim, the links at those, and any that form a circle."""
    at_claim, at_link = defaultdict(list), defaultdict(list)
    for link in arrows:
        if link.target_link is None:
            at_claim[link.target_claim, link.kind].append(link)
        else:
            at_link[link.target_link].append(link)
    circle = _resting_on(claim, at_claim, standing)

    def grounds(kind: Kind) -> list[Ground]:
        found = [of_link(link, at_link[link.id], standing) for link in at_claim[claim, kind]]
        counting = [ground for ground in found if standing.link(ground.link.id).live]
        return sorted(counting or found, key=lambda ground: ground.flaw is not None)

    supports, objections = grounds(Kind.SUPPORTS), grounds(Kind.REBUTS)
    if not any(standing.link(ground.link.id).live for ground in objections):
        supports = [ground for ground in supports if ground.flaw is None] or supports
    for place, (link, flaw, _) in enumerate(supports):
        if flaw is Flaw.NO_EVIDENCE and link.source_claim in circle:
            supports[place] = Ground(link, Flaw.CIRCULAR)
    return Why(supports, objections)


def of_link(link: Arrow, remarks: list[Arrow], standing: Evaluation) -> Ground:
    """The gravest flaw of a link, given the links that point at it."""
    undercuts = [remark for remark in remarks if remark.kind == Kind.UNDERCUTS]
    for undercut in undercuts:
        if standing.link(undercut.id).firm:
            return Ground(link, Flaw.DEFEATED, undercut)
    if not standing.link(link.id).live:
        return Ground(link, Flaw.NO_EVIDENCE)
    for undercut in undercuts:
        if standing.link(undercut.id).live:
            return Ground(link, Flaw.UNDERCUT, undercut)
    for premise in remarks:
        if premise.kind == Kind.UNDERPINS and not standing.link(premise.id).firm:
            return Ground(link, Flaw.DOUBTFUL_PREMISE, premise)
    if link.source_claim is None:
        return Ground(link, None if link.basis == Basis.FINDING else Flaw.ONLY_ARGUED)
    settled = standing.status(link.source_claim) is Status.SUPPORTED
    return Ground(link, None if settled else Flaw.UNSETTLED_SOURCE)


def _resting_on(
    claim: int, at_claim: dict[tuple[int | None, str], list[Arrow]], standing: Evaluation
) -> set[int]:
    """The claims that a chain of supports leads to from this one."""
    onwards = defaultdict(list)
    for (target, kind), links in at_claim.items():
        for link in links:
            if target is not None and kind == Kind.SUPPORTS and link.id not in standing.defeated:
                onwards[link.source_claim].append(target)
    reached = [claim]
    for source in reached:
        reached += onwards.pop(source, [])
    return set(reached)
