"""Merges: pairs of papers that may be one work, and what was decided about them."""

from typing import Any

import django_filters as filters
from django.db.models import Q
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from cruxcore.history.log import writing
from cruxmap.api import query_params
from cruxmap.api.serializers.merges import Acceptance, MergeSerializer, NewMerge
from cruxmap.api.serializers.requests import RequestSerializer
from cruxmap.api.views.base import Readable
from papers.models import Merge
from papers.services import duplicates, merging


class _Filters(filters.FilterSet):  # type: ignore[misc]
    state = query_params.choice("state", Merge.State.values)
    ordering = query_params.ordering(added="id")


class Merges(Readable):
    """Possible duplicates, past merges, and pairs that were set apart."""

    queryset = Merge.objects.select_related("kept", "absorbed").defer("moves")
    serializer_class = MergeSerializer
    filters = _Filters

    def rows(self) -> Any:
        return (
            super().rows().filter(~Q(state=Merge.State.PROPOSED) | Q(pk__in=duplicates.waiting()))
        )

    @extend_schema(request=NewMerge, responses={201: MergeSerializer})
    def create(self, request: Request) -> Response:
        """Merge two papers now, whether or not they were proposed."""
        values = NewMerge.read(request)
        with writing():
            merge = merging.pair(self.actor, values["kept"], values["absorbed"])
            merging.accept(self.actor, merge)
        return self.shown(merge, 201)

    @extend_schema(request=Acceptance)
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, **_: Any) -> Response:
        """Merge the pair."""
        merge = self.get_object()
        merging.accept(self.actor, merge, Acceptance.read(request).get("keep"))
        return self.shown(merge)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reject(self, request: Request, **_: Any) -> Response:
        """Keep the pair apart. It is not proposed again."""
        RequestSerializer.read(request)
        merging.reject(self.actor, merge := self.get_object())
        return self.shown(merge)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, **_: Any) -> Response:
        """Part the papers again. 409 if a later merge builds on this one."""
        RequestSerializer.read(request)
        merging.undo(self.actor, merge := self.get_object())
        return self.shown(merge)
