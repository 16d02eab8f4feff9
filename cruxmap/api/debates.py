"""Debates: their positions and their file."""

import json
from functools import cached_property
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Prefetch
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap import limits
from cruxmap.accounts.access import for_admins
from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Slug, Text, optional_text
from cruxmap.api.citation_shapes import MissingWorkSerializer
from cruxmap.api.events import ChangeLineSerializer
from cruxmap.api.left_out import INCLUDE_PRIVATE, LEFT_OUT
from cruxmap.api.resource import RECORDED, OfDebate, Shown, Withdrawable
from cruxmap.claims import gaps, scope
from cruxmap.claims.exchange import formats, importing
from cruxmap.claims.models import Debate, Position
from cruxmap.claims.openness import Openness
from cruxmap.claims.record.changes import BEGINNING, Changes, read_time
from cruxmap.claims.services import debates, publications
from cruxmap.corpus import lookup

DEBATES = Debate.objects.select_related("parent").prefetch_related(
    Prefetch("positions", scope.positions())
)
_MEDIA_TYPES = [one.media_type.partition(";")[0] for one in formats.FORMATS.values()]
_FILES = {(200, media): dict if media.endswith("json") else str for media in _MEDIA_TYPES}
_LOSSES = OpenApiParameter(
    "Cruxmap-Losses",
    location=OpenApiParameter.HEADER,
    response=[200],
    description="What the format could not carry, as a JSON list of sentences.",
)


class AnswerSerializer(Shown):
    class Meta:
        model = Position
        fields = ("id", "label", "claim")


class DebateSerializer(Shown):
    parent = Slug(read_only=True, allow_null=True)  # type: ignore[assignment]
    positions = AnswerSerializer(many=True)
    public_through = serializers.SerializerMethodField(
        help_text="If anyone may read it, the slug of the highest public debate that it is in."
    )

    class Meta:
        model = Debate
        fields = (
            *("id", "slug", "question", "description", "note", "parent", "positions", *RECORDED),
            *("public", "public_through"),
        )

    def get_public_through(self, debate: Debate) -> str | None:
        top = self._openness.through(debate)
        return top.slug if top else None

    @cached_property
    def _openness(self) -> Openness:
        return Openness()


class FetchingSerializer(serializers.Serializer[Any]):
    queued = serializers.IntegerField(help_text="How many papers lack something to be fetched.")


class ImportedSerializer(serializers.Serializer[Any]):
    debates = serializers.ListField(child=serializers.CharField(), help_text="Their slugs.")
    created = serializers.DictField(child=serializers.IntegerField())
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="What could not be carried, and what differed."
    )


class DifferenceSerializer(serializers.Serializer[Any]):
    change = serializers.CharField(help_text="new, changed or gone.")
    kind = serializers.CharField()
    id = serializers.IntegerField()
    words = serializers.CharField()


class PreviewSerializer(serializers.Serializer[Any]):
    digest = serializers.CharField(help_text="Send it to `publish/` as `seen`.")
    differences = DifferenceSerializer(many=True, help_text="Against what is public now.")
    left_out = serializers.ListField(
        child=serializers.CharField(), source="release.left_out.sentences"
    )


class NewPublication(Body):
    include_private = serializers.BooleanField(required=False)
    seen = Text(required=False, help_text="A preview's digest. If it no longer holds, a 409.")


class _Editable(Body):
    question = Text()
    description = optional_text()
    note = optional_text()
    parent = Slug(queryset=Debate.objects.all(), required=False, allow_null=True)  # type: ignore[assignment]


class NewDebate(_Editable):
    slug = optional_text(help_text="A wish: the reply has the slug that was given.")


class DebateChange(_Editable, Change):
    pass


class DebateFile(Body):
    file = serializers.FileField(allow_empty_file=True)


class _Filters(filters.FilterSet):  # type: ignore[misc]
    parent = queries.record(Debate.objects.all(), "slug")
    top_level = queries.choice(
        None,
        ("true", "false"),
        method=lambda rows, _, value: rows.filter(parent__isnull=value == "true"),
        help_text="Whether it is no other debate's sub-question.",
    )
    ordering = queries.ordering(added="id")


class Debates(OfDebate, Withdrawable):
    """Questions and their positions. The list includes sub-questions."""

    queryset = DEBATES
    serializer_class = DebateSerializer
    filters = _Filters
    parameters = Withdrawable.parameters | {
        "export": {
            "format": queries.word(formats.FORMATS, help_text="json unless given."),
            "quotes": queries.flag("With false, the file holds none of the papers' words."),
            **INCLUDE_PRIVATE,
        },
        "preview": INCLUDE_PRIVATE,
        "missing": queries.PAGING,
        "changes": queries.PAGING | {"since": forms.CharField(help_text="An ISO date or time.")},
    }

    @extend_schema(request=NewDebate, responses={201: DebateSerializer})
    def create(self, request: Request) -> Response:
        return self.shown(debates.create(self.actor, **NewDebate.read(request)), 201)

    @extend_schema(request=DebateChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        debate = self.get_object()
        debates.edit(self.actor, debate, **DebateChange.read(request))
        return self.shown(debate)

    @for_admins
    @extend_schema(responses=PreviewSerializer)
    @action(detail=True)
    def preview(self, request: Request, **_: Any) -> Response:
        """What publishing it now would add, change and take away, and leave out. For admins."""
        preview = publications.Preview(self.get_object(), self.query.get("include_private", False))
        return Response(PreviewSerializer(preview).data)

    @for_admins
    @extend_schema(request=NewPublication)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, **_: Any) -> Response:
        """Let anyone read it and its sub-questions as they stand now. For admins."""
        debate, given = self.get_object(), NewPublication.read(request)
        left_out = publications.publish(self.actor, debate, **given)
        reply = self.shown(debate)
        reply[LEFT_OUT.name] = json.dumps(left_out)
        return reply

    @for_admins
    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def unpublish(self, request: Request, **_: Any) -> Response:
        """Let only members read it and its sub-questions. For admins."""
        Body.read(request)
        publications.take_down(self.actor, debate := self.get_object())
        return self.shown(debate)

    @extend_schema(responses=ChangeLineSerializer(many=True))
    @action(detail=True)
    def changes(self, request: Request, **_: Any) -> Response:
        """Net status changes, then what is new, withdrawn and edited. Without `since`, ever."""
        since = read_time(self.query["since"]) if "since" in self.query else BEGINNING
        return self.paged(Changes(self.get_object(), since), ChangeLineSerializer)

    @extend_schema(responses=MissingWorkSerializer(many=True))
    @action(detail=True)
    def missing(self, request: Request, **_: Any) -> Response:
        """The works that its papers cite and the library lacks, the most cited first."""
        return self.paged(gaps.missing(self.get_object()), MissingWorkSerializer)

    @extend_schema(request=None, responses={202: FetchingSerializer})
    @action(detail=True, methods=["post"])
    def fetch(self, request: Request, **_: Any) -> Response:
        """Fetch the abstracts and full texts that its papers lack. Follow the work in `jobs/`."""
        Body.read(request)
        return Response({"queued": lookup.complete(scope.Scope(self.get_object()).papers())}, 202)

    @extend_schema(responses=_FILES, parameters=[_LOSSES, LEFT_OUT])
    @action(detail=True)
    def export(self, request: Request, **_: Any) -> HttpResponse:
        """The debate as a file. `debates/import/` reads json, argdown and aif back."""
        debate, name = self.get_object(), self.query.get("format", "json")
        exported = formats.export(
            debate, name, self.query.get("quotes", True), self.query.get("include_private", False)
        )
        chosen = formats.FORMATS[name]
        headers = {
            "Content-Disposition": content_disposition_header(True, debate.slug + chosen.suffix),
            _LOSSES.name: json.dumps(exported.losses),
            LEFT_OUT.name: json.dumps(exported.left_out),
        }
        return HttpResponse(exported.text, chosen.media_type, headers=headers)

    @extend_schema(request=DebateFile, responses=ImportedSerializer)
    @action(detail=False, methods=["post"], url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Request) -> Response:
        """Read a debate file, Argdown, AIF or Kialo. Importing it twice doubles nothing."""
        file = DebateFile.read(request)["file"]
        result = importing.import_file(self.actor, file.read(limits.FILE + 1), file.name)
        slugs = [debate.slug for debate in result.debates]
        return Response({"debates": slugs, "created": result.created, "notes": result.notes})
