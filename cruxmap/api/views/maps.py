"""A debate's map: the whole graph as data, and any view of it as a picture."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django import forms
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from claims.map import reveal, svg_file
from claims.map.selection import select
from claims.map.view import PAIR, View
from claims.publishing import map_export as released
from claims.queries.scope import Scope
from claims.reasoning.graph import Kind, Status
from cruxcore.errors import Invalid
from cruxmap.api import query_params
from cruxmap.api.left_out import INCLUDE_PRIVATE, LEFT_OUT
from cruxmap.api.serializers.maps import MapSerializer
from cruxmap.api.views.base import OfDebate
from cruxmap.api.views.debates import DEBATES
from cruxmap.api.views.links import LINKS

_ROWS_AT_A_TIME = 100
_PAIRS = rf"\A{PAIR}(_{PAIR})*\Z"
_VIEW: dict[str, forms.Field] = {
    "focus": forms.IntegerField(help_text="The id of the claim to put in the middle."),
    "show": forms.RegexField(_PAIRS, help_text="Unfolded branches, as in the page's address."),
    "pin": forms.RegexField(_PAIRS, help_text="Single links to show, as in the page's address."),
    "essay": forms.CharField(help_text="The citekey of an essay that speaks in the debate."),
    "status": query_params.word(Status),
    "kind": query_params.word(Kind),
    "claim": forms.IntegerField(help_text="The id of a claim to mark."),
    "find": forms.IntegerField(help_text="The id of a claim to open the way to."),
}


def _as_json(graph: Mapping[str, Iterable[Any]]) -> Iterator[bytes]:
    """Row by row: as models and then as dictionaries, a large debate would take 60 MB."""
    render = JSONRenderer().render
    lists: Mapping[str, Any] = MapSerializer().fields
    for place, (name, listed) in enumerate(lists.items()):
        rows = (render(listed.child.to_representation(row)) for row in graph[name])
        yield b"%s%s:[%s]" % (b"," if place else b"{", render(name), b",".join(rows))
    yield b"}"


class Maps(OfDebate):
    parameters = {"picture": _VIEW | INCLUDE_PRIVATE}

    @extend_schema(responses=MapSerializer)
    @action(detail=True)
    def map(self, request: Request, **_: Any) -> HttpResponse:
        """The whole graph of the debate and its sub-questions."""
        within = Scope(self.get_object())
        papers = within.papers().prefetch_related("identifiers__notices")
        graph = {
            "claims": within.claims().iterator(_ROWS_AT_A_TIME),
            "links": LINKS.filter(pk__in=within.links()).iterator(_ROWS_AT_A_TIME),
            "positions": within.positions,
            "papers": papers.iterator(_ROWS_AT_A_TIME),
            "debates": DEBATES.filter(pk__any=[debate.pk for debate in within.debates]),
        }
        return HttpResponse(_as_json(graph), JSONRenderer.media_type)

    @extend_schema(
        operation_id="debates_map_svg",
        responses={(200, "image/svg+xml"): str},
        parameters=[LEFT_OUT],
    )
    @action(detail=True, url_path="map.svg")
    def picture(self, request: Request, **_: Any) -> HttpResponse:
        """A view of the map as a self-contained SVG. It takes the map page's parameters."""
        debate = self.get_object()
        argument, left_out = released.argument(debate, self.query.get("include_private", False))
        for name in ("focus", "claim", "find", "essay"):
            known = argument.essays if name == "essay" else argument.claims
            if name in self.query and self.query[name] not in known:
                raise Invalid(f"{self.query[name]}: That is not part of this debate.", name)
        view = View.read({name: str(value) for name, value in self.query.items()})
        if "find" in self.query:
            view = reveal.showing_claim(argument, view, self.query["find"])
        drawn = svg_file.svg(debate.question, argument, select(argument, view))
        return HttpResponse(
            drawn, "image/svg+xml; charset=utf-8", headers={LEFT_OUT.name: json.dumps(left_out)}
        )
