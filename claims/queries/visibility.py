"""Which debates are public: those in a publication, as its own debate or as a sub-question."""

from collections import defaultdict

from claims.models import Debate, Publication


class Visibility:
    """Read once, in one query."""

    def __init__(self) -> None:
        self._tops: defaultdict[int, list[Debate]] = defaultdict(list)
        rows = Publication.debates.through.objects.filter(
            debate__withdrawn_at=None, publication__debate__withdrawn_at=None
        )
        for row in rows.select_related("publication__debate").defer("publication__contents"):
            self._tops[row.debate_id].append(row.publication.debate)

    def through(self, debate: Debate) -> Debate | None:
        """The highest public debate that this one was published as, or as a part of."""
        tops = self._tops.get(debate.pk, [])
        return min(tops, key=lambda top: (len(self._tops[top.pk]), top.pk), default=None)
