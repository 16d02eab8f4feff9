"""Citations: listing them, their audit, and settling the ones that want a person."""

from typing import Any

import django_filters as filters
from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Citekey, Text
from cruxmap.api.citation_shapes import FINDING_KINDS, CitationSerializer
from cruxmap.api.resource import Readable
from cruxmap.corpus.citations import candidate, report, review
from cruxmap.corpus.citations.mention import Form
from cruxmap.corpus.models import Citation, CitationQuerySet
from cruxmap.errors import Invalid, Unavailable
from cruxmap.papers import library
from cruxmap.papers.models import Paper
from cruxmap.papers.record import Record


class CitationChoice(Body):
    paper = Citekey(required=False)
    candidate = serializers.IntegerField(
        required=False, min_value=0, help_text="A place in its `candidates`, counted from 0."
    )


class CitationSearch(Body):
    q = Text(help_text="Words, a title or an identifier.")
    catalogues = serializers.BooleanField(
        default=False, help_text="Whether to send the words to the catalogues too."
    )


def _candidate(citation: Citation, place: int) -> Paper | Record:
    offered = candidate.of(citation)
    if place >= len(offered):
        raise Invalid(f"It has {len(offered)} candidates, counted from 0.", "candidate")
    chosen = offered[place]
    return (library.by_citekey(chosen.citekey) if chosen.citekey else None) or chosen.record


def _unsettled(rows: CitationQuerySet, _: str, value: str) -> QuerySet[Citation]:
    keep = rows.filter if value == "true" else rows.exclude
    return keep(pk__in=review.unsettled().values("pk"))


class _Filters(filters.FilterSet):  # type: ignore[misc]
    citing = queries.citekey()
    paper = queries.citekey()
    state = queries.choice("state", Citation.State.values)
    form = queries.choice("form", Form)
    unsettled = queries.choice(
        None, ("true", "false"), method=_unsettled, help_text="Whether it waits for a person."
    )
    finding = queries.choice(
        None, FINDING_KINDS, method=lambda rows, _, kind: report.with_finding(rows, kind)
    )


class Citations(Readable):
    """The places where papers cite works. Settling a short mention settles its entry."""

    queryset = Citation.objects.select_related("citing", "paper").prefetch_related(
        "paper__identifiers"
    )
    serializer_class = CitationSerializer
    filters = _Filters
    parameters = {"list": {"dismissed": queries.flag("With true, only the dismissed ones.")}}

    def rows(self) -> Any:
        rows: Any = self.get_queryset().filter(citing__withdrawn_at=None)
        listed = rows.filter(dismissed=True) if self.query.get("dismissed") else rows.shown()
        return self.filtered(self.filters, listed)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **_: Any) -> Response:
        """Accept its present paper."""
        Body.read(request)
        review.confirm(self.actor, citation := self._full())
        return self.shown(citation)

    @extend_schema(request=CitationChoice)
    @action(detail=True, methods=["post"])
    def choose(self, request: Request, **_: Any) -> Response:
        """Link it to a paper of the library, or to one of its candidates, which is then added."""
        given, citation = CitationChoice.read(request), self._full()
        if len(given) != 1:
            raise Invalid("Give exactly one of paper and candidate.", "paper")
        choice = given.get("paper") or _candidate(citation, given["candidate"])
        review.choose(self.actor, citation, choice)
        return self.shown(citation)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Request, **_: Any) -> Response:
        """Say that it is no citation, or not worth tracing."""
        Body.read(request)
        review.dismiss(self.actor, citation := self._full())
        return self.shown(citation)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, **_: Any) -> Response:
        """Undo `confirm/`, `choose/` or `dismiss/`."""
        Body.read(request)
        review.reopen(self.actor, citation := self._full())
        return self.shown(citation)

    @extend_schema(request=CitationSearch, responses={200: CitationSerializer, 503: dict})
    @action(detail=True, methods=["post"])
    def search(self, request: Request, **_: Any) -> Response:
        """Search for the work. The results become its `candidates`. 503 if a catalogue is down."""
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
        Body.read(request)
        review.look_up(self.actor, [citation := self._full()])
        return self.shown(citation, 202)

    def _full(self) -> Citation:
        citation: Citation = self.get_object()
        return citation.entry or citation
