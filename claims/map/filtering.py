"""Which links pass a view's filters.

A link that matches would float free without the links between it and a position, so the shortest
way to each is kept too, and drawn faintly.
"""

from collections.abc import Sequence

from claims.map.argument import Argument
from claims.map.view import View
from claims.reasoning.graph import Arrow


class Filter:
    def __init__(self, argument: Argument, view: View, middle: Sequence[int]) -> None:
        self._argument, self._view = argument, view
        # The links that do not match, but lead to one that does.
        self.on_the_way: set[int] = set()
        self.claims_hidden = 0
        if not view.filtered:
            return
        ways = argument.ways(middle)
        # The farthest come first, so each has heard from all that lie beyond it.
        needed: set[int] = set()
        for link, before in reversed(ways.items()):
            if not self.matches(link):
                if link.id not in needed:
                    continue
                self.on_the_way.add(link.id)
            if before:
                needed.add(before.id)
        pinned = {link for _, link in view.pinned}
        kept = {link.source_claim for link in ways if self.keeps(link) or link.id in pinned}
        self.claims_hidden = len({link.source_claim for link in ways} - kept - set(middle))

    def keeps(self, link: Arrow) -> bool:
        return link.id in self.on_the_way or self.matches(link)

    def matches(self, link: Arrow) -> bool:
        view, claim = self._view, link.source_claim
        assert claim is not None
        essay = self._argument.essays.get(view.essay)
        return (
            view.kind in ("", link.kind)
            and view.status in ("", self._argument.claims[claim].status)
            and (not essay or link.id in essay.links or claim in essay.claims)
        )
