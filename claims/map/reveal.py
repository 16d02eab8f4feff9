"""Changing a view as little as possible, so that it shows a given claim or link."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from claims.map.argument import Argument
from claims.map.filtering import Filter
from claims.map.selection import Selection, branch_key, select
from claims.map.view import View
from claims.reasoning.graph import Arrow

_Wanted = Callable[[Arrow], bool]


def showing_claim(argument: Argument, view: View, claim: int) -> View:
    """The view with a card for the claim. Where no way to it fits, it takes the focus."""
    for start in _starts(argument, view, lambda link: link.source_claim == claim, claim):
        if any(card.claim == claim for card in select(argument, start).cards):
            return start
    return view.focused_on(claim)


def showing_link(argument: Argument, view: View, link: int) -> View:
    """The view with a card for the link's source, or else unchanged."""
    for start in _starts(argument, view, lambda arrow: arrow.id == link):
        if any(card.link and card.link.id == link for card in select(argument, start).cards):
            return start
    return view


def refiltered(argument: Argument, view: View) -> View:
    """Folded afresh for new filters, but open to the panel's claim and the pins that pass them."""
    pinned, view = {link for _, link in view.pinned}, view.focused_on(view.focus)
    middle = argument.positions if view.focus is None else [view.focus]
    matches = Filter(argument, view, middle).matches
    shown = {card.claim for card in select(argument, view).cards}
    for link in argument.ways(middle):
        is_wanted = link.id in pinned or link.source_claim == view.claim
        if is_wanted and link.source_claim not in shown and matches(link):
            view = _opened(argument, view, link.__eq__)
            shown = {card.claim for card in select(argument, view).cards}
    return view


def keeping(selection: Selection) -> View:
    """A view that keeps these cards even if a change to the argument ranks others above them."""
    pins = frozenset((card.branch, card.link.id) for card in selection.cards if card.link)
    return replace(selection.view, pinned=pins)


def _starts(
    argument: Argument, view: View, wanted: _Wanted, claim: int | None = None
) -> Iterator[View]:
    """Views to try: from what is shown, from the positions, then from the nearest position."""
    for start in (view, view.focused_on(None)):
        yield start
        yield _opened(argument, start, wanted)
    labelled = [pk for pk, statement in argument.claims.items() if statement.label]
    if claim not in labelled and (way := _way(argument.ways(labelled), wanted)):
        yield _opened(argument, view.focused_on(way[0].target_claim), wanted)


def _opened(argument: Argument, view: View, wanted: _Wanted) -> View:
    selection = select(argument, view)
    homes = {card.claim: card for card in reversed(selection.cards) if not card.unfolded_at}
    shown = [card.link for card in selection.cards if card.link]
    way = _way(argument.ways(reversed(homes), shown), wanted)
    pins, before = set(selection.view.pinned), None
    for link in way:
        if not before and link.target_claim is not None:
            before = homes[link.target_claim].link
        pins.add((branch_key(link, before), link.id))
        before = link
    return replace(selection.view, pinned=frozenset(pins))


def _way(ways: dict[Arrow, Arrow | None], wanted: _Wanted) -> list[Arrow]:
    way, link = [], next(filter(wanted, ways), None)
    while link:
        way.append(link)
        link = ways[link]
    return way[::-1]
