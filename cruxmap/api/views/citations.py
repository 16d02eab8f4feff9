"""Citations: listing, auditing and reviewing them."""

from typing import Any

import django_filters as filters
from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from claims.services import citation_decisions
from corpus.citations import candidate_lists, report, review
from corpus.citations.mention import Form
from corpus.models import Citation, CitationQuerySet
from cruxcore.errors import Invalid, Unavailable
from cruxmap.api import query_params
from cruxmap.api.serializers.citations import (
    FINDING_KINDS,
    CitationChoice,
    CitationSearch,
    CitationSerializer,
)
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Readable


def _unsettled(rows: CitationQuerySet, _: str, value: str) -> QuerySet[Citation]:
    keep = rows.filter if value == "true" else rows.exclude
    return keep(pk__in=review.unsettled().values("pk"))


class _Filters(filters.FilterSet):  # type: ignore[misc]
    citing = query_params.citekey()
    paper = query_params.citekey()
    state = query_params.choice("state", Citation.State.values)
    form = query_params.choice("form", Form)
    unsettled = query_params.choice(
        None, ("true", "false"), method=_unsettled, help_text="Whether it waits for a person."
    )
    finding = query_params.choice(
        None, FINDING_KINDS, method=lambda rows, _, kind: report.with_finding(rows, kind)
    )


class Citations(Readable):
    """The places where papers cite works. Settling a short mention settles its entry."""

    queryset = Citation.objects.select_related("citing", "paper").prefetch_related(
        "paper__identifiers"
    )
    serializer_class = CitationSerializer
    filters = _Filters
    parameters = {"list": {"dismissed": query_params.flag("With true, only the dismissed ones.")}}

    def rows(self) -> Any:
        rows: Any = self.get_queryset().filter(citing__withdrawn_at=None)
        listed = rows.filter(dismissed=True) if self.query.get("dismissed") else rows.shown()
        return self.filtered(self.filters, listed)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **_: Any) -> Response:
        """Accept its present paper."""
        RequestSerializer.read(request)
        citation_decisions.confirm(self.actor, citation := self._full())
        return self.shown(citation)

    @extend_schema(request=CitationChoice, responses={200: CitationSerializer, 409: dict})
    @action(detail=True, methods=["post"])
    def choose(self, request: Request, **_: Any) -> Response:
        """Link it to a paper of the library, or to one of its candidates, which is then added."""
        given, citation = CitationChoice.read(request), self._full()
        if len(given) != 1:
            raise Invalid("Give exactly one of paper, candidate_key and candidate.", "paper")
        if "candidate" in given:
            choice = candidate_lists.by_place(citation, given["candidate"], self.actor.name)
        else:
            choice = given.get("paper") or candidate_lists.by_key(citation, given["candidate_key"])
        citation_decisions.choose(self.actor, citation, choice)
        return self.shown(citation)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Request, **_: Any) -> Response:
        """Say that it is no citation, or not worth tracing."""
        RequestSerializer.read(request)
        citation_decisions.dismiss(self.actor, citation := self._full())
        return self.shown(citation)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, **_: Any) -> Response:
        """Take back every decision on it. `actions/{id}/undo/` takes back one."""
        RequestSerializer.read(request)
        citation_decisions.reopen(self.actor, citation := self._full())
        return self.shown(citation)

    @extend_schema(request=CitationSearch, responses={200: CitationSerializer, 503: dict})
    @action(detail=True, methods=["post"])
    def search(self, request: Request, **_: Any) -> Response:
        """Search for the work. The results lead its `candidates`. 503 if a catalogue is down."""
        given, citation = CitationSearch.read(request), self._full()
        try:
            review.search(citation, given["q"], given["catalogues"])
        except Unavailable as error:
            # Being offline is the owner's choice, not a fault that a retry would mend.
            return Response({"detail": str(error)}, 409 if settings.OFFLINE else 503)
        return self.shown(citation)

    @extend_schema(request=None, responses={202: CitationSerializer})
    @action(detail=True, methods=["post"], url_path="look-up")
    def look_up(self, request: Request, **_: Any) -> Response:
        """Look the work up in the catalogues and add it. Follow the work in `jobs/`."""
        RequestSerializer.read(request)
        review.look_up(self.actor, [citation := self._full()])
        return self.shown(citation, 202)

    def _full(self) -> Citation:
        citation: Citation = self.get_object()
        return citation.entry or citation
