"""Everything that the template needs to draw a selection as SVG."""

from dataclasses import dataclass
from typing import NamedTuple

from claims.map.argument import Argument
from claims.map.edges import LANE_ROOM, Wire, columns_with_lanes, wire
from claims.map.layout import Box, lay_out
from claims.map.nodes import Face
from claims.map.selection import Selection


class _Figure(NamedTuple):
    face: Face
    box: Box
    wire: Wire | None


@dataclass(frozen=True)
class Drawing:
    figures: list[_Figure]
    width: int
    height: int


def draw(argument: Argument, selection: Selection) -> Drawing:
    faces = [Face(card, argument, selection) for card in selection.cards]
    sizes = {face.card.key: (face.width, face.height) for face in faces}
    lanes = columns_with_lanes(selection.cards)
    boxes = lay_out(selection.cards, sizes, LANE_ROOM if lanes else 0)
    figures = [
        _Figure(face, boxes[card.key], card.link and wire(face, boxes, argument, lanes))
        for card, face in zip(selection.cards, faces, strict=True)
    ]
    return Drawing(
        figures,
        max((box.x + box.width for box in boxes.values()), default=0),
        max((box.y + box.height for box in boxes.values()), default=0),
    )
