"""Passages. They are made by quoting, in a link or an attribution."""

import django_filters as filters

from cruxmap.api import queries
from cruxmap.api.bodies import Citekey
from cruxmap.api.resource import Readable, Shown
from cruxmap.claims.models import Link
from cruxmap.corpus.models import Passage

PASSAGES = Passage.objects.select_related("paper").filter(withdrawn_at=None)


class PassageSerializer(Shown):
    paper = Citekey()

    class Meta:
        model = Passage
        fields = (
            "id",
            "paper",
            "state",
            "quote",
            "prefix",
            "suffix",
            "document",
            "page",
            "start",
            "end",
        )


class _Filters(filters.FilterSet):  # type: ignore[misc]
    paper = queries.citekey()
    link = queries.record(Link.objects.all(), field_name="links")
    state = queries.choice("state", Passage.State.values)


class Passages(Readable):
    """Quoted spans of the papers' texts."""

    queryset = PASSAGES
    serializer_class = PassageSerializer
    filters = _Filters
