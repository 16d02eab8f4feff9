from typing import TypeVar

from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

_M = TypeVar("_M", bound=Model)


def chosen(request: HttpRequest, rows: QuerySet[_M]) -> _M:
    """The one of these rows whose button was pressed."""
    try:
        return get_object_or_404(rows, pk=int(request.POST.get("id", "")))
    except ValueError:
        raise Http404 from None
