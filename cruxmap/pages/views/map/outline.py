"""A selection as nested lists, given flat: templates cannot nest as deep as a map goes."""

from collections import defaultdict
from typing import NamedTuple

from claims.map.argument import Argument
from claims.map.nodes import Face
from claims.map.selection import Card, Selection


class Row(NamedTuple):
    face: Face
    # Whether the next row starts a list inside this one, and else how many lists end here.
    opens: bool
    closes: range


def rows(argument: Argument, selection: Selection) -> list[Row]:
    on_branch = defaultdict(list)
    for card in selection.cards:
        on_branch[card.branch].append(card)
    ordered: list[tuple[Card, int]] = []

    def add(branch: str, depth: int) -> None:
        for card in on_branch[branch]:
            ordered.append((card, depth))
            for below in filter(None, (card.remarks, *card.branches)):
                add(below.key, depth + 1)

    add("", 0)
    following = [depth for _, depth in ordered[1:]] + [0]
    return [
        Row(Face(card, argument, selection), after > depth, range(depth - after))
        for (card, depth), after in zip(ordered, following, strict=False)
    ]
