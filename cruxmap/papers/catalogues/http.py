"""One request to a catalogue, bounded in time and size.

Whatever goes wrong is `Unavailable`, so that an outage is never taken for a work that does not
exist. Clients ask and check the reply inside `gate.turn`, where the gate sees each failure.
"""

import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Protocol

import requests
import urllib3

from cruxmap import __version__
from cruxmap.errors import Unavailable

_MEGABYTE = 1_000_000
_SILENCE_SECONDS = 20.0
_LONGEST_WAIT_SECONDS = 24 * 3600.0
_REFUSALS = {
    403: "refused the request",
    406: "refused the request",
    429: "asked for fewer requests",
}


class Gate(Protocol):
    def turn(self, service: str) -> AbstractContextManager[None]:
        """Holds the right to one request to "arxiv", "arxiv-pdf", "crossref" and so on."""


class TooLarge(Unavailable):
    """A reply that passed its limit, as it was sent or once unpacked."""


@dataclass(frozen=True)
class Expected:
    """The kind of reply that is asked for, and how long and large it may be."""

    media_type: str
    seconds: float = 20
    megabytes: int = 30
    # For a service that says nothing until it has worked out its whole reply.
    thinks_first: bool = False


ATOM = Expected("application/atom+xml")
JSON = Expected("application/json")
PDF = Expected("application/pdf", seconds=300, megabytes=100)


@dataclass(frozen=True)
class Reply:
    service: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def is_web_page(self) -> bool:
        return self.body.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html", b"<h1"))

    @property
    def is_unknown_work(self) -> bool:
        # A 404 web page comes from a proxy or a wrong base address, not from a catalogue's API.
        return self.status == 404 and not self.is_web_page

    def content(self) -> bytes:
        """The body of a successful reply."""
        if self.status != 200:
            raise self.refusal()
        if self.is_web_page:
            raise Unavailable(f"{self.service} sent a web page instead of an answer.")
        return self.body

    def refusal(self) -> Unavailable:
        fallback = "is out of service" if self.status >= 500 else "did not accept the request"
        return Unavailable(
            f"{self.service} {_REFUSALS.get(self.status, fallback)} (HTTP {self.status}).",
            retry_after=_seconds_to_wait(self.headers.get("Retry-After", "")),
        )

    def json(self) -> Any:
        try:
            return json.loads(self.content())
        except (ValueError, RecursionError) as error:
            raise Unavailable(f"{self.service} sent a reply that is cut off or garbled.") from error


def get(
    service: str, url: str, expected: Expected, params: Mapping[str, str] | None = None
) -> Reply:
    """The whole reply, whatever its status. `service` is the name that messages use."""
    with requests.Session() as session:
        return send(session, service, url, expected, time.monotonic() + expected.seconds, params)


def send(
    session: requests.Session,
    service: str,
    url: str,
    expected: Expected,
    deadline: float,
    params: Mapping[str, str] | None = None,
    post: Mapping[str, Any] | None = None,
) -> Reply:
    """As `get`, in the caller's session and by a time on the monotonic clock.

    With `post`, the request is a POST of that JSON.
    """
    late = Unavailable(f"{service} did not answer in time.")
    silence = min(deadline - time.monotonic(), _SILENCE_SECONDS)
    if silence <= 0:
        raise late
    headers = {"User-Agent": f"cruxmap/{__version__}", "Accept": expected.media_type}
    method = "GET" if post is None else "POST"
    timeout = (silence / 2, expected.seconds if expected.thinks_first else silence)
    try:
        response = session.request(
            method, url, params=params, json=post, headers=headers, stream=True, timeout=timeout
        )
    except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
        cause = first_cause(error)
        if isinstance(cause, TimeoutError) or time.monotonic() >= deadline:
            raise late from error
        reason = getattr(cause, "strerror", None) or str(cause) or type(cause).__name__
        raise Unavailable(f"{service} could not be reached ({reason}).") from error
    with response:
        body = _read(service, response, expected, deadline)
    return Reply(service, response.status_code, response.headers, body)


def _read(service: str, response: requests.Response, expected: Expected, deadline: float) -> bytes:
    late = Unavailable(f"{service} did not finish its reply in time.")
    # A socket's timeout starts afresh with each byte, so a trickle has to be stopped from outside.
    alarm = threading.Timer(deadline - time.monotonic(), _hang_up, [response])
    alarm.daemon = True
    alarm.start()
    body = bytearray()
    try:
        for chunk in response.iter_content(64 * 1024):
            body += chunk
            if len(body) > expected.megabytes * _MEGABYTE:
                raise TooLarge(f"{service} sent more than {expected.megabytes} MB.")
            if time.monotonic() >= deadline:
                break
    except OSError as error:
        if time.monotonic() < deadline:
            raise Unavailable(f"{service} sent a reply that is cut off.") from error
    finally:
        alarm.cancel()
    if time.monotonic() >= deadline:
        raise late
    return bytes(body)


def _hang_up(response: requests.Response) -> None:
    # The reply may have ended in the same moment.
    with suppress(OSError, RuntimeError, ValueError):
        response.raw.shutdown()


def first_cause(error: BaseException) -> BaseException:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return error


def _seconds_to_wait(retry_after: str) -> float | None:
    """Retry-After holds either a number of seconds or a date."""
    try:
        if retry_after.strip().isdecimal():
            seconds = float(retry_after)
        else:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_WAIT_SECONDS)


@contextmanager
def expecting_records(service: str) -> Iterator[None]:
    """Treats a reply of the wrong shape as one more way for a service to fail."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise Unavailable(f"{service} sent a reply that is not a record.") from error
