"""The contested claims that would most move a debate if they were settled (docs/status.md)."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from claims.reasoning.graph import Arrow, Status
from claims.reasoning.status import Standing, settled_each_way


class Shift(NamedTuple):
    """A link that points straight at a position, and its standing either way."""

    link: Arrow
    if_true: Standing
    if_false: Standing


class Effect(NamedTuple):
    """What settling a crux does to a position, which is given by its claim."""

    position: int
    if_true: Status
    if_false: Status
    shifts: list[Shift]


class Crux(NamedTuple):
    claim: int
    effects: list[Effect]
    statuses_moved: int
    """How many positions have a status that differs between the two outcomes."""
    positions_touched: int
    """How many have a direct link whose standing differs."""
    claims_moved: int
    """How many other claims of any kind have a status that differs."""


def cruxes(arrows: Collection[Arrow], positions: Collection[int]) -> list[Crux]:
    """Every contested claim below the positions, ranked. `arrows` are the links behind them.

    A position can be a crux for the others. That it would move itself is no news, and not counted.
    """
    wanted = set(positions)
    direct = {link.id: link for link in arrows if link.target_claim in wanted}
    below = {link.source_claim for link in arrows if link.source_claim is not None}
    found = []
    for claim, links, statuses in settled_each_way(arrows, below):
        moved = {id for id, (true, false) in statuses.items() if true is not false}
        if wanted.isdisjoint(statuses):
            found.append(Crux(claim, [], 0, 0, len(moved)))
            continue
        shifts = defaultdict(list)
        for id in sorted(direct.keys() & links):
            true, false = links[id]
            if true != false and direct[id].target_claim != claim:
                shifts[direct[id].target_claim].append(Shift(direct[id], true, false))
        effects = [
            Effect(position, *statuses[position], shifts[position])
            for position in positions
            if position in moved or position in shifts
        ]
        effects.sort(key=lambda effect: effect.if_true == effect.if_false)
        touched = sum(bool(effect.shifts) for effect in effects)
        found.append(Crux(claim, effects, len(moved & wanted), touched, len(moved)))
    return sorted(
        found, key=lambda c: (-c.statuses_moved, -c.positions_touched, -c.claims_moved, c.claim)
    )
