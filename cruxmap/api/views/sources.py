"""Adding to the library. A request's sources form a batch, which the caller can follow."""

from typing import Any
from uuid import UUID

import django_filters as filters
from django.db.models import CharField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from corpus.ingest import add_source, progress, uploads
from corpus.models import Source
from cruxcore.errors import Invalid
from cruxcore.jobs import queue
from cruxcore.jobs.models import Job
from cruxmap.api import query_params
from cruxmap.api.serializers.sources import BatchSerializer, NewSources, SourceSerializer
from cruxmap.api.views.base import Listed
from papers import identifiers


class _Filters(filters.FilterSet):  # type: ignore[misc]
    batch = filters.UUIDFilter()
    paper = query_params.citekey()
    ordering = query_params.ordering(added="id")


def _sources() -> QuerySet[Source]:
    """With what tells, in the same query, which few need `progress.outcome` to explain them."""
    failed = Job.objects.filter(
        kind__in=Source.JOBS, key=Cast(OuterRef("pk"), CharField()), state__in=queue.STOPPED
    )
    return Source.objects.select_related("paper").annotate(
        reading_failed=Subquery(failed.values("pk")[:1])
    )


def _has_address(values: dict[str, Any]) -> bool:
    listed = values.get("identifiers", ())
    return any(add_source.is_identifier(one) and not identifiers.parse(one) for one in listed)


class Sources(Listed):
    """The things that were added, and what became of each."""

    queryset = _sources()
    serializer_class = SourceSerializer
    filters = _Filters
    lookup_field = "batch"
    lookup_value_converter = "uuid"

    @extend_schema(request=NewSources, responses={202: BatchSerializer})
    def create(self, request: Request) -> Response:
        """Add files, a text or identifiers. One that cannot be read never stops the rest."""
        values = NewSources.read(request)
        if not any(values.get(name) for name in ("files", "text", "identifiers")):
            raise Invalid("Send some files, a text or a list of identifiers.")
        if "kind" in values and not (values.get("files") or _has_address(values)):
            raise Invalid("Only files and web addresses can be given a kind.", "kind")
        files = values.pop("files", ())
        if not (paper := values.pop("version_of", None)):
            uploads.add(self.actor, files, **values)
        elif any(values.values()):
            raise Invalid("A new version is sent as a file, with no other field.", "version_of")
        else:
            uploads.add_version(self.actor, paper, files)
        batch = self._batch(self.actor.batch)
        return Response(batch, 202, headers={"Location": batch["url"]})

    @extend_schema(responses=BatchSerializer)
    def retrieve(self, request: Request, batch: UUID) -> Response:
        """How far a batch has come. A source has no citekey, entries or error until read."""
        return Response(self._batch(batch))

    def _batch(self, batch: UUID) -> Any:
        sources = self.get_queryset().filter(batch=batch)
        first = sources.first()
        if not first:
            raise NotFound(f"The library has no batch {batch}.")
        # Progress is read first, so that once it is not busy the sources are final.
        state = vars(progress.since(first.added_at))
        url = reverse("api:sources-detail", [batch], request=self.request)
        return BatchSerializer({"batch": batch, "url": url, "sources": sources, **state}).data
