"""Choosing the cards to show.

The positions stand in the middle column. What supports one grows out to the left, and what rebuts
or qualifies it to the right. Every link has a card of its own for its source, so a claim that is a
reason for several others is repeated and no line has to cross the map to reach it. Its own reasons
unfold under one of those cards only, which is also what brings a cycle to an end.
"""

from dataclasses import dataclass, field

from cruxmap.claims.map.argument import Argument
from cruxmap.claims.map.view import View
from cruxmap.claims.reasoning.graph import Arrow, Kind

MOST_CARDS = 200
_AT_A_TIME = 5
_POSITIONS_AT_A_TIME = 12
# The rows of cards that a laptop's window holds, which the positions share between them.
_OPENING_ROWS = 6
_OPENING_REMARKS = 2
_LEFT, _RIGHT = -1, 1


@dataclass(frozen=True)
class Branch:
    """Cards that unfold together, a few at a time."""

    key: str
    total: int
    shown: int
    opening: int
    side: int

    @property
    def hidden(self) -> int:
        return self.total - self.shown


@dataclass
class Card:
    key: str
    claim: int
    # 0 in the middle, negative to the left.
    column: int = 0
    link: Arrow | None = None
    # The key of the card, one column further in, whose branch this one is on.
    parent: str = ""
    branches: list[Branch] = field(default_factory=list)
    # What undercuts or underpins this card's link. Those cards follow it in its column.
    remarks: Branch | None = None
    # The key of another card of the same claim, under which its reasons are shown.
    unfolded_at: str = ""


@dataclass(frozen=True)
class Selection:
    # Each column's cards come in order from the top, and each card after its parent.
    cards: list[Card]
    middle: Branch
    # The view that was asked for, less whatever has no effect.
    view: View
    full: bool

    def more(self, branch: Branch) -> View:
        step = _POSITIONS_AT_A_TIME if branch is self.middle else _AT_A_TIME
        return self._showing(branch, min(branch.total, branch.shown + step))

    def folded(self, branch: Branch) -> View:
        return self._showing(branch, branch.opening if branch.shown > branch.opening else 0)

    def _showing(self, branch: Branch, count: int) -> View:
        shown = {**self.view.shown, branch.key: count}
        if count == branch.opening:
            del shown[branch.key]
        return View(self.view.focus, shown)


def card_key(link: int) -> str:
    return f"link-{link}"


def select(argument: Argument, view: View) -> Selection:
    """A focus on a claim that is not in the argument is dropped."""
    return _Selector(argument, view).selection()


class _Selector:
    def __init__(self, argument: Argument, view: View) -> None:
        self._argument = argument
        self._asked = view.shown
        self._focus = view.focus if view.focus in argument.claims else None
        self._cards: list[Card] = []
        self._shown: dict[str, int] = {}
        self._unfolded: dict[int, str] = {}
        self._room = MOST_CARDS
        self._full = False

    def selection(self) -> Selection:
        claims = self._argument.positions if self._focus is None else [self._focus]
        middle = self._branch("p", len(claims), _POSITIONS_AT_A_TIME, 0)
        roots = [Card(f"claim-{claim}", claim) for claim in claims[: middle.shown]]
        self._unfolded = {root.claim: root.key for root in roots}
        featured = set(self._unfolded)
        # The positions' own reasons have the first call on the room.
        wings = [self._wings(root, len(roots), featured) for root in roots]
        for root, reasons in zip(roots, wings, strict=True):
            self._cards.append(root)
            for branch, links in zip(root.branches, reasons, strict=True):
                for place, link in enumerate(links[: branch.shown]):
                    crowded = len(roots) > 1 and place < branch.opening
                    self._add(link, root, branch.side, 0 if crowded else _OPENING_REMARKS)
        for card in self._cards:
            home = self._unfolded.get(card.claim, card.key)
            if home != card.key:
                card.unfolded_at, card.branches = home, []
        return Selection(self._cards, middle, View(self._focus, self._shown), self._full)

    def _wings(self, root: Card, positions: int, featured: set[int]) -> list[list[Arrow]]:
        """Each position leads with reasons that no other has led with, where it has any."""
        opening = max(1, _OPENING_ROWS // positions)
        reasons = self._argument.reasons(root.claim)
        wings = []
        for prefix, side in (("f", _LEFT), ("a", _RIGHT)):
            links = [link for link in reasons if (link.kind == Kind.SUPPORTS) == (side == _LEFT)]
            links.sort(key=lambda a: (a.kind == Kind.QUALIFIES, a.source_claim in featured))
            featured.update(_source(link) for link in links[:opening])
            root.branches.append(self._branch(f"{prefix}{root.claim}", len(links), opening, side))
            wings.append(links)
        return wings

    def _add(self, link: Arrow, parent: Card, side: int, opening_remarks: int) -> None:
        card = Card(card_key(link.id), _source(link), parent.column + side, link, parent.key)
        self._cards.append(card)
        remarks = self._argument.remarks(link.id)
        card.remarks = self._branch(f"u{link.id}", len(remarks), opening_remarks, side)
        if card.claim not in self._unfolded:
            reasons = self._argument.reasons(card.claim)
            branch = self._branch(f"r{link.id}", len(reasons), 0, side)
            card.branches.append(branch)
            if branch.shown:
                self._unfolded[card.claim] = card.key
            for reason in reasons[: branch.shown]:
                self._add(reason, card, side, _OPENING_REMARKS)
        for remark in remarks[: card.remarks.shown]:
            self._add(remark, parent, side, 0)

    def _branch(self, key: str, total: int, opening: int, side: int) -> Branch:
        opening = min(opening, total)
        wanted = min(self._asked.get(key, opening), total)
        shown = min(wanted, self._room)
        self._room -= shown
        self._full |= shown < wanted
        if wanted != opening:
            self._shown[key] = wanted
        return Branch(key, total, shown, opening, side)


def _source(link: Arrow) -> int:
    assert link.source_claim is not None
    return link.source_claim
