"""A debate's evidence table, its papers read both ways, and two of its essays compared."""

from typing import Any

from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from claims.queries import evidence_table, opposite_readings, scope
from claims.queries.essay_comparison import Essays
from cruxcore.errors import Invalid
from cruxmap.api import query_params
from cruxmap.api.serializers.comparison import (
    BothWaysSerializer,
    EssayComparisonSerializer,
    EvidenceRowSerializer,
)
from cruxmap.api.views.base import OfDebate
from papers.models import Paper

_PAIR = ("first", "second")


class Comparing(OfDebate):
    """Papers and essays side by side."""

    parameters = {
        "evidence": query_params.PAGING
        | {name: forms.IntegerField(help_text="A position's id. Give both.") for name in _PAIR}
        | {"ties": query_params.flag("Whether it fits two positions equally.")},
        "readings": query_params.PAGING
        | {"paper": forms.CharField(help_text="A paper's citekey.")},
        "compare": {name: forms.CharField(help_text="An essay's citekey.") for name in _PAIR},
    }

    @extend_schema(responses=EvidenceRowSerializer(many=True))
    @action(detail=True)
    def evidence(self, request: Request, **_: Any) -> Response:
        """Each paper against the debate's own positions, or two of them. Deciding papers first."""
        rivals = scope.positions().filter(debate=self.get_object()).in_bulk()
        asked = [self.query[name] for name in _PAIR if name in self.query]
        for name in _PAIR if asked else ():
            if self.query.get(name) not in rivals:
                raise Invalid("Give the id of one of this debate's positions.", name)
        if len(set(asked)) == 1:
            raise Invalid("Choose two different positions.", "second")
        rows = evidence_table.table([rivals[id] for id in asked or sorted(rivals)])
        if "ties" in self.query:
            rows = [row for row in rows if bool(row.fits_equally) == self.query["ties"]]
        return self.paged(rows, EvidenceRowSerializer)

    @extend_schema(responses=BothWaysSerializer(many=True))
    @action(detail=True)
    def readings(self, request: Request, **_: Any) -> Response:
        """The papers that essays read in opposite ways, the clearest first."""
        within = scope.Scope(self.get_object())
        return self.paged(
            opposite_readings.find(within, self._paper("paper")), BothWaysSerializer, scope=within
        )

    @extend_schema(responses=EssayComparisonSerializer)
    @action(detail=True)
    def compare(self, request: Request, **_: Any) -> Response:
        """Two essays. One that is not given is chosen so that the two clash the most."""
        essays = Essays(scope.Scope(self.get_object()))
        return Response(EssayComparisonSerializer(essays.compare(*map(self._paper, _PAIR))).data)

    def _paper(self, name: str) -> Paper | None:
        key = self.query.get(name)
        return query_params.paper_named(key, name) if key else None
