"""The queue of suggestions."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cruxmap.claims.suggestions import waiting


def show(request: HttpRequest) -> HttpResponse:
    return render(request, "suggestions/queue.html", {"left": waiting.queue().count()})
