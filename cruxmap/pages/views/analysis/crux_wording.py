"""What is at stake in a crux, in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from claims.models import Claim, Position
from claims.queries.analysis import Outlook
from claims.reasoning.cruxes import Crux
from claims.reasoning.graph import Kind

# By a link's kind, and whether it would be settled or lose its force.
_CONSEQUENCES: dict[tuple[str, bool], str] = {
    (Kind.SUPPORTS, True): "Confirms a reason for",
    (Kind.REBUTS, False): "Removes an objection to",
    (Kind.REBUTS, True): "Confirms an objection to",
    (Kind.SUPPORTS, False): "Removes a reason for",
    (Kind.QUALIFIES, True): "Confirms a limit on",
    (Kind.QUALIFIES, False): "Removes a limit on",
}


class Outcome(NamedTuple):
    moves: list[tuple[Position, str]]
    """The positions that would get a new status."""
    consequences: list[tuple[str, list[Position]]]


@dataclass(frozen=True)
class Stakes:
    claim: Claim
    moved: list[Position]
    touched: list[Position]
    """The positions that keep their status either way, but gain or lose a reason or objection."""
    if_true: Outcome
    if_false: Outcome


def leading(outlook: Outlook, count: int = 3) -> list[Stakes]:
    return described(outlook, [crux for crux in outlook.cruxes()[:count] if crux.effects])


def described(outlook: Outlook, cruxes: Sequence[Crux]) -> list[Stakes]:
    claims = Claim.objects.in_bulk([crux.claim for crux in cruxes])
    positions = outlook.positions
    return [
        Stakes(
            claims[crux.claim],
            [positions[e.position] for e in crux.effects if e.if_true != e.if_false],
            [positions[e.position] for e in crux.effects if e.if_true == e.if_false],
            _outcome(crux, positions, holds=True),
            _outcome(crux, positions, holds=False),
        )
        for crux in cruxes
    ]


def _outcome(crux: Crux, positions: dict[int, Position], *, holds: bool) -> Outcome:
    moves: list[tuple[Position, str]] = []
    affected: defaultdict[tuple[str, bool], dict[Position, None]] = defaultdict(dict)
    for effect in crux.effects:
        position = positions[effect.position]
        status = effect.if_true if holds else effect.if_false
        if status != position.claim.status:
            moves.append((position, status))
        for shift in effect.shifts:
            standing = shift.if_true if holds else shift.if_false
            if standing.firm or not standing.live:
                affected[shift.link.kind, standing.firm][position] = None
    return Outcome(
        moves,
        [(words, list(affected[key])) for key, words in _CONSEQUENCES.items() if key in affected],
    )
