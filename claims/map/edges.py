"""The path that draws a link, and the label that names its kind.

The tag stands beside the card of the link's source. An undercut or a premise points at the tag of
the link that it is about.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from claims.map.argument import Argument
from claims.map.layout import Box
from claims.map.nodes import Control, Face
from claims.map.selection import Card, card_key
from claims.reasoning.graph import Arrow, Kind

_STEM = 5
_TAG_HEIGHT = 20
_TAG_WIDTHS = {Kind.UNDERCUTS: 98, Kind.UNDERPINS: 84, Kind.REBUTS: 64}
_TAG_WIDTH = 76
_ARROWHEAD = 7
# How far from its card a line runs to get round the tags.
_LANE = _STEM + max(_TAG_WIDTHS.values()) + 6
LANE_ROOM = 34


@dataclass(frozen=True)
class Wire:
    link: Arrow
    path: str
    tag: Box
    defeated: bool
    papers_for: int
    papers_against: int
    control: Control | None


def columns_with_lanes(cards: Sequence[Card]) -> set[int]:
    """The columns in which a line has to go round other tags to reach the one it points at."""
    above: dict[int, str] = {}
    columns = set()
    for card in cards:
        target = card.link.target_link if card.link else None
        if target is not None and above[card.column] != card_key(target):
            columns.add(card.column)
        above[card.column] = card.key
    return columns


def wire(face: Face, boxes: Mapping[str, Box], argument: Argument, lanes: set[int]) -> Wire:
    card, control = face.card, face.link_control
    link, box = card.link, boxes[card.key]
    assert link
    inwards = 1 if card.column < 0 else -1
    width = _TAG_WIDTHS.get(Kind(link.kind), _TAG_WIDTH)
    start = box.edge(inwards)
    past_tag = start + inwards * (_STEM + width)
    tag = Box(min(past_tag, start + inwards * _STEM), box.middle - 10, width, _TAG_HEIGHT)
    if link.target_link is None:
        # A line that bent before it had passed the lane would cross whatever runs in it.
        level = start + inwards * (_LANE + 4) if card.column in lanes else past_tag
        onwards = _to_card(level, box.middle, boxes[card.parent], inwards)
    else:
        target = boxes[card_key(link.target_link)]
        onwards = _to_tag(box, target, boxes, inwards)
    return Wire(
        link,
        f"M{start} {box.middle}{onwards}",
        tag,
        link.id in argument.defeated,
        argument.papers_on_link(link.id, Kind.UNDERPINS),
        argument.papers_on_link(link.id, Kind.UNDERCUTS),
        control and replace(control, x=tag.x + (tag.width - control.width) // 2, y=tag.y - 25),
    )


def _to_card(x: int, y: int, target: Box, inwards: int) -> str:
    end = target.edge(-inwards) - inwards * _ARROWHEAD
    # Lines arrive spread along the card's edge, in the order in which they set out.
    offset = y - target.middle
    arrival = target.middle + round(offset * (target.height / 2 - 8) / (abs(offset) + 170))
    if abs(offset) < 12:
        arrival = y
    bend = (2 * x + 3 * end) // 5
    return f"H{x}C{bend} {y} {bend} {arrival} {end - inwards * 3} {arrival}H{end}"


def _to_tag(source: Box, target: Box, boxes: Mapping[str, Box], inwards: int) -> str:
    """Straight up to the tag above, or else round the tags that are in the way."""
    under = source.edge(inwards) + inwards * (_STEM + 24)
    end = target.middle + _TAG_HEIGHT // 2 + _ARROWHEAD
    if not any(box.x == source.x and target.y < box.y < source.y for box in boxes.values()):
        return f"H{under}V{end}"
    lane = source.edge(inwards) + inwards * _LANE
    near = under + inwards * 24
    return (
        f"H{lane - inwards * 6}q{inwards * 6} 0 {inwards * 6} -6V{end + 44}"
        f"C{lane} {end + 16} {near} {end + 30} {near} {end + 4}V{end}"
    )
