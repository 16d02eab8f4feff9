"""Serializers for views/sources.py."""

from typing import Any

from rest_framework import serializers

from corpus.ingest import progress
from corpus.models import Source
from cruxmap.api.serializers.base import ResponseSerializer
from cruxmap.api.serializers.jobs import JobSerializer
from cruxmap.api.serializers.requests import Citekey, RequestSerializer, Text
from papers.models import Paper


class EntryProblemSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField()
    message = serializers.CharField()


class SourceSerializer(ResponseSerializer):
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


class NewSources(RequestSerializer):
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
