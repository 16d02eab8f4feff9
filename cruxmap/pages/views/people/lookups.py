"""Getting the row that a posted form names."""

from typing import TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from claims.map.view import read_id

_M = TypeVar("_M", bound=Model)


def chosen(request: HttpRequest, rows: QuerySet[_M]) -> _M:
    """The one of these rows whose button was pressed."""
    return get_object_or_404(rows, pk=read_id(request.POST.get("id", "")))
