"""Bringing a page or a PDF from the web into the store of files, from within a job."""

from collections.abc import Iterable

from django.conf import settings

from corpus.services import files
from cruxcore.errors import Unavailable
from cruxcore.jobs.models import Job
from papers import identifiers
from papers.http import catalogue_client, web
from papers.record import ARXIV
from papers.services.catalogue_lookup import Enquiry

# About six hours of waiting. Unlike a catalogue, a site may be gone for good, or be mistyped.
_MOST_DEFERRALS = 12
_MOST_COPIES_TRIED = 4


def page(job: Job, url: str) -> tuple[str, str]:
    """The stored file's hash, and the address that it was found at. Raises as `web.fetch` does."""
    fetched = _fetch(job, url, web.PAGE)
    return files.store(fetched.body), fetched.url


def first_pdf(job: Job, addresses: Iterable[str]) -> bytes | None:
    """Publishers often answer with a refusal or a web page, which is no failure."""
    trouble = None
    for address in list(addresses)[:_MOST_COPIES_TRIED]:
        try:
            body = _copy(job, address)
        except web.Unfetchable:
            continue
        except Unavailable as error:
            trouble = error
            continue
        if b"%PDF-" in body[:1024]:
            return body
    if trouble:
        raise trouble
    return None


def _copy(job: Job, address: str) -> bytes:
    work = identifiers.parse(address)
    if work and work.scheme == ARXIV:
        # Many open copies are arXiv's, which has a pace to keep and an address for programs.
        return Enquiry().arxiv.pdf(work.value) or b""
    return _fetch(job, address, catalogue_client.PDF).body


def _fetch(job: Job, url: str, expected: catalogue_client.Expected) -> web.Fetched:
    try:
        return web.fetch(url, expected)
    except Unavailable as error:
        if job.deferrals < _MOST_DEFERRALS or settings.OFFLINE:
            raise
        raise web.Unfetchable(f"{error} Cruxmap has stopped trying.") from error
