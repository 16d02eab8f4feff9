"""Ranked search over papers, their texts and claims."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from claims.queries.paper_filters import PaperFilter
from claims.search import results
from cruxcore.batches import batched
from cruxmap.api import query_params
from cruxmap.api.serializers.search import SearchResultSerializer
from cruxmap.api.views.base import Endpoint

_BATCH = 200


class Search(Endpoint):
    serializer_class = SearchResultSerializer

    def accepted_parameters(self) -> dict[str, forms.Field]:
        filters = query_params.fields_of(PaperFilter)
        return {
            "q": forms.CharField(required=False, help_text='Words, and "phrases".'),
            "only": query_params.word(("papers", "claims")),
            **{name: filters[name] for name in results.FILTERS},
            **query_params.PAGING,
        }

    @extend_schema(responses=SearchResultSerializer(many=True))
    def list(self, request: Request) -> Response:
        """Papers, each with its best passages, and claims. Best first; none without `q`."""
        search = results.Search(self.query.get("q", ""), request.query_params)
        kinds = {"papers": search.papers, "claims": search.claims}
        found = kinds.get(self.query.get("only", ""), [*search.papers, *search.claims])
        found.sort(key=lambda one: -one.score)
        if self.wants_csv():
            return self.unpaged([*_shown(search, found)], SearchResultSerializer)
        page: Any = self.paginate_queryset(found)  # type: ignore[arg-type]
        shown = [*_shown(search, page)]
        return self.get_paginated_response(SearchResultSerializer(shown, many=True).data)


def _shown(search: results.Search, found: Sequence[results.Found]) -> Iterator[results.Result]:
    for batch in batched(found, _BATCH):
        yield from search.show(batch)
