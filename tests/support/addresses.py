"""Every address of the app, filled in with the records that a test's library has."""

import re
from itertools import product
from urllib.parse import quote

from django.apps import apps
from django.urls import get_resolver

from claims.models import Debate
from corpus.models import Document, Source
from papers.models import Paper

_PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# The tables that are not named by the word before their id.
_TABLES = {"duplicate": "merge", "people": "user"}


def routes(patterns=None, prefix="/"):
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(one, "url_patterns"):
            yield from routes(one.url_patterns, prefix + str(one.pattern))
        else:
            yield prefix + str(one.pattern)


def addresses(route, most=None):
    """With each record that the route could be about, or the first few."""
    parts = _PARAMETER.split(route)
    choices = [
        [quote(str(value)) for value in _values(part, parts[n - 1])[:most]] if n % 2 else [part]
        for n, part in enumerate(parts)
    ]
    return ["".join(chosen) for chosen in product(*choices)]


def body(reply):
    return b"".join(reply.streaming_content) if reply.streaming else reply.content


def _values(name, before):
    word = before.strip("/").rpartition("/")[2].removesuffix("s")
    tables = {model._meta.model_name: model for model in apps.get_models()}
    rows = {
        "slug": Debate.objects.values_list("slug", flat=True),
        "citekey": Paper.objects.order_by("id").values_list("citekey", flat=True),
        "digest": Document.objects.exclude(file_hash="").values_list("file_hash", flat=True),
        "batch": Source.objects.values_list("batch", flat=True),
        "kind": ["claim"],
    }.get(name, [])
    if name in ("id", "pk") and (table := tables.get(_TABLES.get(word, word))):
        rows = table.objects.order_by("pk").values_list("pk", flat=True)
    return list(rows) or [1]
