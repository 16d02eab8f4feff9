"""Which debates are public: those that an admin has made so, and their sub-questions."""

from collections.abc import Iterator

from cruxmap.claims.models import Debate


class Openness:
    """Read once, in one query."""

    def __init__(self) -> None:
        # A private debate that is no part of another opens nothing, and most are such.
        rows = Debate.objects.exclude(public=False, parent=None)
        self._debates = rows.defer("description", "note").in_bulk()

    def through(self, debate: Debate) -> Debate | None:
        """The highest public debate that this one is, or is a standing part of."""
        highest = None
        for above in self._upwards(debate):
            if above.withdrawn_at:
                break
            if above.public:
                highest = above
        return highest

    def tops(self) -> list[Debate]:
        """The public debates that are no part of another public one."""
        return [one for _, one in sorted(self._debates.items()) if self.through(one) == one]

    def would_show(self, debate: Debate) -> bool:
        """Whether it is public, or would be if what is withdrawn were restored."""
        return any(above.public for above in self._upwards(debate))

    def _upwards(self, debate: Debate) -> Iterator[Debate]:
        above = self._debates.get(debate.pk)
        while above:
            yield above
            above = self._debates.get(above.parent_id)
