"""The line that draws a link, and the tag on it that names its kind.

The tag stands beside the card of the link's source. An undercut or a premise points at the tag of
the link that it is about.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from cruxmap.claims.map.argument import Argument
from cruxmap.claims.map.layout import Box
from cruxmap.claims.map.selection import Card, Selection, card_key
from cruxmap.claims.reasoning.graph import Arrow, Kind
from cruxmap.pages.map.faces import Control

_STEM = 5
_TAG_HEIGHT = 20
_TAG_WIDTHS = {Kind.UNDERCUTS: 98, Kind.UNDERPINS: 84, Kind.REBUTS: 64}
_TAG_WIDTH = 76
_ARROWHEAD = 7


@dataclass(frozen=True)
class Wire:
    link: Arrow
    path: str
    tag: Box
    defeated: bool
    papers_for: int
    papers_against: int
    control: Control | None


def wire(card: Card, boxes: Mapping[str, Box], argument: Argument, selection: Selection) -> Wire:
    link, box = card.link, boxes[card.key]
    assert link
    inwards = 1 if card.column < 0 else -1
    width = _TAG_WIDTHS.get(Kind(link.kind), _TAG_WIDTH)
    start = box.edge(inwards)
    past_tag = start + inwards * (_STEM + width)
    tag = Box(min(past_tag, start + inwards * _STEM), box.middle - 10, width, _TAG_HEIGHT)
    if link.target_link is None:
        onwards = _to_card(past_tag, box.middle, boxes[card.parent], inwards)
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
        _control(card, tag, argument, selection),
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
    lane = source.edge(inwards) + inwards * (_STEM + max(_TAG_WIDTHS.values()) + 6)
    near = under + inwards * 24
    return (
        f"H{lane - inwards * 6}q{inwards * 6} 0 {inwards * 6} -6V{end + 44}"
        f"C{lane} {end + 16} {near} {end + 30} {near} {end + 4}V{end}"
    )


def _control(card: Card, tag: Box, argument: Argument, selection: Selection) -> Control | None:
    """Above the tag: a count of the undercuts and premises that are hidden, or a way to fold."""
    branch = card.remarks
    if not (branch and card.link and branch.total):
        return None
    if branch.hidden:
        kinds = {link.kind for link in argument.remarks(card.link.id)[branch.shown :]}
        noun = "point" if len(kinds) > 1 else "doubt" if Kind.UNDERCUTS in kinds else "premise"
        words = f"{branch.hidden} {noun}{'s' if branch.hidden > 1 else ''}"
        address = selection.more(branch).address()
        control = Control("more", address, f"{words} about this link: show", branch.key, words)
    else:
        address = selection.folded(branch).address()
        control = Control("fold", address, "Fold what is said about this link", branch.key)
    control.x, control.y = tag.x + (tag.width - control.width) // 2, tag.y - 25
    return control
