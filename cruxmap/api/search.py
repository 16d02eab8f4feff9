"""Ranked search over papers, their texts and claims."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.resource import Endpoint
from cruxmap.batches import batched
from cruxmap.claims.search import results
from cruxmap.claims.selection import PaperFilter

_BATCH = 200


class SearchPassageSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(
        source="chunk.document_id", allow_null=True, help_text="Null for the title and abstract."
    )
    start = serializers.IntegerField(source="chunk.start")
    end = serializers.IntegerField(source="chunk.end")
    match = serializers.ListField(
        source="place",
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="Where the first matching words start and end in the document.",
    )
    page = serializers.IntegerField(allow_null=True, help_text="Of those words.")
    snippet = serializers.CharField(source="snippet.text")
    html = serializers.CharField(source="snippet.html", help_text="Escaped, with <mark> elements.")


class SearchResultSerializer(serializers.Serializer[Any]):
    paper = serializers.CharField(source="paper.citekey", allow_null=True)
    claim = serializers.IntegerField(source="claim.pk", allow_null=True)
    text = serializers.CharField(source="heading.text", help_text="The title, or the claim.")
    score = serializers.FloatField(help_text="From 0 to 1, within this search.")
    has_words = serializers.BooleanField(help_text="False if found by its meaning alone.")
    passages = SearchPassageSerializer(source="excerpts", many=True)


class Search(Endpoint):
    serializer_class = SearchResultSerializer

    def accepted_parameters(self) -> dict[str, forms.Field]:
        filters = queries.fields_of(PaperFilter)
        return {
            "q": forms.CharField(required=False, help_text='Words, and "phrases".'),
            "only": queries.word(("papers", "claims")),
            **{name: filters[name] for name in results.FILTERS},
            **queries.PAGING,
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
