"""Vectors for the claims, and bringing the whole index up to date."""

from typing import Any

from claims.models import Claim
from corpus.models import Vector
from corpus.search import indexing, semantic
from cruxcore.inference import availability
from cruxcore.jobs import queue
from cruxcore.jobs.models import Job


def catch_up() -> None:
    """For what was added before the models arrived, or before there was an index."""
    indexing.catch_up()
    if availability.has_embedder() and _without_vectors():
        _ask()


def on_claim_saved(instance: Claim, **_: Any) -> None:
    known = Vector.objects.filter(digest=semantic.digest(instance.text))
    if availability.has_embedder() and not known.exists():
        _ask()


def embed(job: Job) -> None:
    if availability.has_embedder():
        texts = _without_vectors()
        job.report(f"{len(texts)} claims to go")
        semantic.learn(texts)
        if _without_vectors():
            _ask()


def _without_vectors() -> list[str]:
    known = set(Vector.objects.values_list("digest", flat=True))
    texts = Claim.objects.values_list("text", flat=True)
    return [text for text in texts if semantic.digest(text) not in known]


def _ask() -> None:
    queue.enqueue("embed-claims", "", "Preparing the claims for search by meaning")
