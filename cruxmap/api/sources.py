"""Adding to the library. A request's sources form a batch, which the caller can follow."""

from typing import Any
from uuid import UUID

import django_filters as filters
from django.db.models import CharField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Citekey, Text
from cruxmap.api.jobs import JobSerializer
from cruxmap.api.resource import Listed, Shown
from cruxmap.corpus import ingest, progress, uploads
from cruxmap.corpus.models import Source
from cruxmap.errors import Invalid
from cruxmap.jobs import queue
from cruxmap.jobs.models import Job
from cruxmap.papers import identifiers
from cruxmap.papers.models import Paper


class EntryProblemSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    message = serializers.CharField()


class SourceSerializer(Shown):
    problems = EntryProblemSerializer(many=True, help_text="Of a bibliography's entries.")
    source = serializers.CharField(source="name")  # type: ignore[assignment]
    citekey = serializers.SerializerMethodField()
    error = serializers.SerializerMethodField()

    class Meta:
        model = Source
        fields = (
            *("source", "citekey", "error", "notice", "already_there"),
            *("entries", "new_entries", "problems"),
            *("batch", "added_by", "added_at"),
        )

    def get_citekey(self, source: Source) -> str | None:
        paper = None if source.error else source.paper
        if paper and paper.merged_into_id:
            paper = progress.outcome(source)[0]
        return paper.citekey if paper else None

    def get_error(self, source: Any) -> str | None:
        failure = progress.outcome(source)[1] if source.reading_failed else None
        return source.error or failure or None


class BatchSerializer(serializers.Serializer[Any]):
    batch = serializers.UUIDField()
    url = serializers.URLField()
    sources = SourceSerializer(many=True)
    busy = serializers.BooleanField(help_text="Ask again while this is true.")
    done = serializers.IntegerField(help_text="Of the jobs queued since the batch began.")
    total = serializers.IntegerField()
    running = JobSerializer(many=True)
    held_up = JobSerializer(many=True, help_text="Jobs that failed, or that wait for a service.")


class NewSources(Body):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), required=False
    )
    text = Text(
        required=False, trim_whitespace=False, help_text="An essay, a bibliography, or identifiers."
    )
    identifiers = serializers.ListField(
        child=Text(allow_blank=True),
        required=False,
        max_length=1000,
        help_text="arXiv ids, DOIs and web addresses.",
    )
    kind = serializers.ChoiceField(
        Paper.Kind.values,
        required=False,
        help_text="What files and pages are. Otherwise a PDF is research, and the rest are essays.",
    )
    library_only = serializers.BooleanField(
        required=False, help_text="For a private draft: nothing about it is sent to a catalogue."
    )
    look_up = serializers.BooleanField(
        required=False, help_text="Ask the catalogues about a bibliography's entries."
    )
    version_of = Citekey(
        required=False, help_text="The paper whose text the one file is. Only `files` goes with it."
    )


class _Filters(filters.FilterSet):  # type: ignore[misc]
    batch = filters.UUIDFilter()
    paper = queries.citekey()
    ordering = queries.ordering(added="id")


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
    return any(ingest.is_identifier(one) and not identifiers.parse(one) for one in listed)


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
