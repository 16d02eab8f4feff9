"""The one HTTP client for addresses that users or documents supply.

Such an address must not reach this machine or its network. A host's name says nothing about
that, and can mean something else a moment later, so the check is on the very IP address that each
socket is about to connect to. For the same reason no proxy is used.
"""

import socket
import ssl
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from django.conf import settings
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from cruxmap.errors import CruxmapError, Unavailable
from cruxmap.papers.catalogues import http

PAGE = http.Expected("text/html, application/pdf, */*;q=0.5", seconds=120, megabytes=100)

_MOST_REDIRECTS = 10
_MOST_ADDRESSES_TRIED = 4
_OFFLINE_RECHECK = 60
_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (408, 425, 429)
_SIGN_IN = "the site does not let Cruxmap read it. Save it from a browser, and add the file"
_GONE = "there is no such page"
_CAUSES = {401: _SIGN_IN, 402: _SIGN_IN, 403: _SIGN_IN, 404: _GONE, 410: _GONE}
_NAT64 = IPv6Network("64:ff9b::/96")
# Python's own list lacked most of this block before 3.11.10.
_PROTOCOL_BLOCK = IPv4Network("192.0.0.0/24")

_opened: ContextVar[list[socket.socket]] = ContextVar("opened")


class Unfetchable(CruxmapError):
    """An address that it is no use to ask again. The message is the cause alone."""


@dataclass(frozen=True)
class Fetched:
    # Where it was found, after any redirects.
    url: str
    body: bytes


def fetch(url: str, expected: http.Expected = PAGE) -> Fetched:
    """Raises `Unfetchable`, or `Unavailable` if it may go better later."""
    if settings.OFFLINE:
        raise Unavailable("Cruxmap is offline (CRUXMAP_OFFLINE).", _OFFLINE_RECHECK)
    deadline = time.monotonic() + expected.seconds
    with _Session() as session, _hanging_up_after(expected.seconds):
        for _ in range(_MOST_REDIRECTS + 1):
            reply = _ask(session, url, expected, deadline)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return _fetched(url, reply)
            url = _redirected(url, reply.headers["Location"])
    raise Unfetchable(f"it redirects more than {_MOST_REDIRECTS} times.")


def is_allowed(address: str, networks: Iterable[IPv4Network | IPv6Network] = ()) -> bool:
    """Whether an IP address is on the public internet, or else in one of these networks."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    if any(ip in network for network in networks):
        return True
    local = ip.is_site_local if isinstance(ip, IPv6Address) else ip in _PROTOCOL_BLOCK
    return ip.is_global and not (local or ip.is_multicast or ip.is_reserved)


def _ask(session: requests.Session, url: str, expected: http.Expected, until: float) -> http.Reply:
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise Unfetchable("only http and https addresses are fetched.")
        if parts.username is not None:
            raise Unfetchable("an address with a user name or password is not fetched.")
        requests.Request("GET", url).prepare()
    except ValueError as error:
        raise Unfetchable(f"{url} is not a web address.") from error
    try:
        return http.send(session, parts.netloc, url, expected, until)
    except http.TooLarge as error:
        raise Unfetchable(str(error)) from error
    except Unavailable as error:
        if isinstance(cause := http.first_cause(error), ssl.SSLCertVerificationError):
            problem = f"the certificate of {parts.netloc} is not valid ({cause.verify_message})."
            raise Unfetchable(problem) from error
        raise


def _redirected(url: str, location: str) -> str:
    # Headers are read as Latin-1, and servers write this one in UTF-8.
    with suppress(UnicodeError):
        location = location.encode("latin-1").decode()
    try:
        return urljoin(url, location)
    except ValueError as error:
        raise Unfetchable("it redirects to something that is not a web address.") from error


def _fetched(url: str, reply: http.Reply) -> Fetched:
    if reply.status >= 500 or reply.status in _PASSING:
        raise reply.refusal()
    if reply.status not in (200, 203):
        cause = _CAUSES.get(reply.status, "the site did not send it")
        raise Unfetchable(f"{cause} (HTTP {reply.status}).")
    return Fetched(url, reply.body)


@contextmanager
def _hanging_up_after(seconds: float) -> Iterator[None]:
    """Ends a trickle of headers or of a handshake, which no timeout on a socket would."""
    sockets: list[socket.socket] = []

    def hang_up() -> None:
        for opened in sockets:
            with suppress(OSError):
                opened.shutdown(socket.SHUT_RDWR)

    alarm = threading.Timer(seconds, hang_up)
    alarm.daemon = True
    alarm.start()
    token = _opened.set(sockets)
    try:
        yield
    finally:
        alarm.cancel()
        _opened.reset(token)
        for opened in sockets:
            opened.close()


class _Checked(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        found = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
        addresses = [str(address[0]) for *_, address in found]
        allowed = [one for one in addresses if is_allowed(one, settings.ALLOWED_NETWORKS)]
        if not allowed:
            raise Unfetchable(
                f"{self.host} is not on the public internet. Whoever runs this library can allow "
                "its network with CRUXMAP_ALLOWED_NETWORKS."
            )
        *firsts, last = allowed[:_MOST_ADDRESSES_TRIED]
        for address in firsts:
            with suppress(OSError):
                return self._open(address)
        return self._open(last)

    def _open(self, address: str) -> socket.socket:
        opened = create_connection((address, self.port), self.timeout)
        # A copy, because TLS takes the original over.
        _opened.get().append(opened.dup())
        return opened


class _CheckedSecure(_Checked, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Checked


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _CheckedSecure


class _Session(requests.Session):
    def __init__(self) -> None:
        super().__init__()
        self.trust_env = False
        adapter = HTTPAdapter()
        adapter.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
        self.mount("http://", adapter)
        self.mount("https://", adapter)

    def get_redirect_target(self, resp: Any) -> None:
        """None, as requests would read a redirect's body without any limit. `fetch` follows it."""
