"""Papers: their records, their sides in a debate, their citations and their text."""

from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from cruxmap.api import queries
from cruxmap.api.bodies import Body, Change, Text, optional_text
from cruxmap.api.citation_shapes import AuditSerializer, CitationSerializer, MentionSerializer
from cruxmap.api.events import WithHistory
from cruxmap.api.resource import RECORDED, OfPaper, Shown, Withdrawable
from cruxmap.claims import selection, sides
from cruxmap.claims.reasoning.graph import Kind, Side
from cruxmap.claims.selection import PaperFilter
from cruxmap.claims.suggestions import by_rules
from cruxmap.corpus import documents, lookup, newer_versions
from cruxmap.corpus.citations import report, review
from cruxmap.corpus.models import Citation, Document
from cruxmap.history.log import Actor, check_version, writing
from cruxmap.papers import editing, export, merging, notices, privacy
from cruxmap.papers.models import Notice, Paper

_NAMES = 'Each as it is shown, as "Family, Given", or as "{An Organisation}".'


class StepSerializer(serializers.Serializer[Any]):
    """A link on a path. The first is from the paper, and so has no `source_claim`."""

    id = serializers.IntegerField()
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    source_claim = serializers.IntegerField(allow_null=True)
    target_claim = serializers.IntegerField(allow_null=True)
    target_link = serializers.IntegerField(allow_null=True)


class SideSerializer(serializers.Serializer[Any]):
    side = serializers.ChoiceField([side.value for side in Side])
    path = StepSerializer(many=True)


class NoticeSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField([kind for kind in Notice.Kind.values if kind != "seen"])
    message = serializers.CharField()
    arxiv_version = serializers.IntegerField(help_text="0 for a retraction.")
    found_at = serializers.DateTimeField()


class PaperSerializer(Shown):
    authors = serializers.ListField(child=serializers.CharField())
    editors = serializers.ListField(child=serializers.CharField())
    further_keys = serializers.SerializerMethodField(help_text="The other keys that find it.")
    tags = serializers.ListField(child=serializers.CharField())
    library_only = serializers.SerializerMethodField(
        help_text="Whether its citations are matched without asking the catalogues."
    )
    private = serializers.SerializerMethodField(
        help_text="Whether it is a private draft, which no site or default export shows."
    )
    csl = serializers.DictField(help_text="The whole record, as CSL-JSON.")
    sides = serializers.SerializerMethodField(help_text="Null unless `position` is given.")
    notices = serializers.SerializerMethodField(help_text="What watching has found of it.")

    class Meta:
        model = Paper
        fields = (
            *("id", "citekey", "kind", "title", "authors", "year", "venue", "abstract", "tags"),
            *("further_keys", "subtitle", "editors", "volume", "issue", "pages"),
            *("arxiv_id", "doi", "url", "has_full_text", "full_text", "placeholder", "verified"),
            *("retracted", "library_only", "private", "csl", "sides", "notices", *RECORDED),
        )

    def get_further_keys(self, paper: Paper) -> list[str]:
        if "absorbed" not in self.context:
            self.context["absorbed"] = merging.absorbed_keys()
        return export.further_keys(paper, self.context["absorbed"])

    def get_private(self, paper: Paper) -> bool:
        if paper.private is None and settings.LIBRARY_ONLY:
            return privacy.is_private(paper)
        return bool(paper.private)

    def get_library_only(self, paper: Paper) -> bool:
        return not paper.asks_catalogues

    @extend_schema_field(NoticeSerializer(many=True))
    def get_notices(self, paper: Paper) -> Any:
        news = notices.standing(paper)
        return NoticeSerializer(news, many=True).data if news else []

    @extend_schema_field(SideSerializer(many=True, allow_null=True))
    def get_sides(self, paper: Paper) -> Any:
        if (paths := self.context.get("paths")) is None:
            return None
        taken = [{"side": s, "path": paths[s][paper.pk]} for s in paths if paper.pk in paths[s]]
        return SideSerializer(taken, many=True).data


class TextSerializer(Shown):
    pages = serializers.ListField(
        child=serializers.IntegerField(), help_text="The offset at which each page starts."
    )
    sections = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="Each heading's start, end and level.",
    )

    class Meta:
        model = Document
        fields = ("id", "format", "file_name", "notice", "text", "pages", "sections")


class PaperChange(Change):
    citekey = Text(help_text="Its main key. The one that it had still finds it.")
    title = Text()
    subtitle = optional_text()
    authors = serializers.ListField(child=Text(), help_text=_NAMES)
    editors = serializers.ListField(child=Text(), help_text=_NAMES)
    year = serializers.IntegerField(allow_null=True)
    venue = optional_text()
    volume = optional_text()
    issue = optional_text()
    pages = optional_text()
    doi = Text(allow_blank=True, allow_null=True)
    abstract = optional_text()
    kind = serializers.ChoiceField(Paper.Kind.values)
    tags = serializers.ListField(child=Text())
    retracted = serializers.BooleanField()
    library_only = serializers.BooleanField()
    private = serializers.BooleanField()


class Papers(OfPaper, WithHistory):
    """Citable works, essays included. Add them through `sources/`."""

    queryset = Paper.objects.prefetch_related("identifiers__notices")
    serializer_class = PaperSerializer
    filters = PaperFilter
    parameters = Withdrawable.parameters | dict.fromkeys(("citations", "cited_by"), queries.PAGING)

    def withdraw(self, actor: Actor, record: Paper, reason: str) -> None:
        editing.withdraw(actor, record, reason)

    def bring_back(self, actor: Actor, record: Paper) -> None:
        editing.restore(actor, record)

    def list(self, request: Request) -> Response:
        """With `position`, each paper also has its `sides`, and the path that puts it on each."""
        papers, paths = self.rows(), None
        if position := self.query.get("position"):
            # The filter's own form turns a former citekey into today's.
            reader = selection.checked(request.query_params).form.cleaned_data["reader"]
            paths = sides.paths(position, reader)
        return self.paged(papers, PaperSerializer, paths=paths)

    @extend_schema(request=PaperChange)
    def partial_update(self, request: Request, **_: Any) -> Response:
        """Correct the record. No catalogue overwrites what you set."""
        paper, values = self.get_object(), PaperChange.read(request)
        library_only, private = values.pop("library_only", None), values.pop("private", None)
        with writing():
            paper.refresh_from_db()
            if library_only not in (None, paper.library_only) or private not in (
                None,
                paper.private,
            ):
                check_version(paper, values.get("version"))
            editing.edit(self.actor, paper, **values)
            if library_only is not None:
                review.set_library_only(self.actor, paper, library_only)
            if private is not None:
                review.set_private(self.actor, paper, private)
        return self.shown(paper)

    @extend_schema(responses=CitationSerializer(many=True))
    @action(detail=True)
    def citations(self, request: Request, **_: Any) -> Response:
        """The works that this paper cites, and their audit."""
        return self.paged(report.rows(self.get_object()), CitationSerializer)

    @extend_schema(responses=AuditSerializer)
    @action(detail=True)
    def audit(self, request: Request, **_: Any) -> Response:
        """Its full citations, and where they differ from the records."""
        audit = report.audit(self.get_object())
        report.load_identifiers(audit.works)
        return Response(AuditSerializer(audit, context={"request": request}).data)

    @extend_schema(responses=MentionSerializer(many=True))
    @action(detail=True, url_path="cited-by")
    def cited_by(self, request: Request, **_: Any) -> Response:
        """The places where other papers cite this one."""
        mentions = Citation.objects.shown().filter(paper=self.get_object())
        mentions = mentions.filter(citing__withdrawn_at=None)
        return self.paged(mentions.select_related("citing"), MentionSerializer)

    @extend_schema(request=None, responses={200: PaperSerializer, 202: PaperSerializer})
    @action(detail=True, methods=["post"])
    def fetch(self, request: Request, **_: Any) -> Response:
        """Fetch its record and text, from its web address if need be. 200 if nothing can be."""
        Body.read(request)
        paper = self.get_object()
        return self.shown(paper, 202 if lookup.fetch(paper) else 200)

    @extend_schema(request=None, responses={202: PaperSerializer})
    @action(detail=True, methods=["post"], url_path="newer-version")
    def newer_version(self, request: Request, **_: Any) -> Response:
        """Fetch the newer arXiv version that its `notices` tell of. Passages move to its text."""
        Body.read(request)
        paper = self.get_object()
        newer_versions.request(self.actor, paper)
        return self.shown(paper, 202)

    @extend_schema(request=None, responses={202: PaperSerializer})
    @action(detail=True, methods=["post"])
    def draft(self, request: Request, **_: Any) -> Response:
        """Draft its claims for no debate, into `suggestions/`. For a debate, use `drafts/`."""
        Body.read(request)
        paper = self.get_object()
        by_rules.request(paper)
        return self.shown(paper, 202)

    @extend_schema(responses=TextSerializer)
    @action(detail=True)
    def text(self, request: Request, **_: Any) -> Response:
        """The full text. Offsets count Unicode code points, as Python's indices do."""
        paper = self.get_object()
        document = documents.current(paper)
        if not document:
            raise NotFound(f"The library does not hold the text of {paper.short_name}.")
        return Response(TextSerializer(document).data)
