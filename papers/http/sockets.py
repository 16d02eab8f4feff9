"""The sockets of outgoing requests: allowed destinations, and deadlines.

An address from a stranger must not reach this machine or its network. A host's name says nothing
about that, and can mean something else a moment later, so the check is on the very IP address that
each socket is about to connect to. For the same reason such an address goes through no proxy.
"""

import socket
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any, NamedTuple

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, ProxyManager
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from cruxcore.errors import CruxmapError

Networks = Iterable[IPv4Network | IPv6Network]

_NAT64 = IPv6Network("64:ff9b::/96")
# Not public, though some or all versions of Python say so. The last is Azure's host agent.
_SPECIAL = [
    ip_network(block)
    for block in ("192.0.0.0/24", "192.88.99.0/24", "fec0::/10", "3fff::/20", "168.63.129.16/32")
]


class _Request(NamedTuple):
    deadline: float
    networks: Networks
    # What is undone when the request ends.
    ending: ExitStack


_request: ContextVar[_Request] = ContextVar("request")


class Unfetchable(CruxmapError):
    """An address that it is no use to ask again. The message is the cause alone."""


def is_allowed(address: str, networks: Networks = ()) -> bool:
    """Whether an IP address is on the public internet, or else in one of these networks."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    if any(ip in network for network in networks):
        return True
    special = any(ip in block for block in _SPECIAL)
    return ip.is_global and not (special or ip.is_multicast or ip.is_reserved)


class Session(requests.Session):
    """For an address that the operator set. It uses their proxy and certificate variables."""

    def get_redirect_target(self, resp: Any) -> None:
        """None, as requests would follow it anywhere, and read its body without any limit."""


class PublicSession(Session):
    """For anybody else's address. It must be public, or in one of these networks."""

    def __init__(self, networks: Networks) -> None:
        super().__init__()
        self.trust_env = False
        self.networks = tuple(networks)


@contextmanager
def guarding(session: requests.Session, deadline: float) -> Iterator[None]:
    """Hangs up at a time on the monotonic clock, and keeps a `PublicSession` to public addresses.

    A socket's own timeout starts afresh with each byte, so it would never end a trickle.
    """
    networks = session.networks if isinstance(session, PublicSession) else None
    with ExitStack() as ending:
        # New each time, because a connection kept from an earlier request has no alarm.
        adapter = _Adapter(_PUBLIC_POOLS if networks is not None else _POOLS)
        ending.callback(adapter.close)
        session.mount("http://", adapter)
        session.mount("https://", adapter)
        ending.callback(_request.reset, _request.set(_Request(deadline, networks or (), ending)))
        yield


def _seconds_left() -> float:
    left = _request.get().deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left


def _resolve(host: str, port: int) -> list[str]:
    """In a thread, because the system's resolver takes no timeout."""
    found: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            found.set_result([str(address[0]) for *_, address in answers])
        except Exception as error:
            found.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return found.result(_seconds_left())


def _hang_up(opened: socket.socket) -> None:
    with suppress(OSError):
        opened.shutdown(socket.SHUT_RDWR)


class _Timed(HTTPConnection):
    def _addresses(self) -> list[str]:
        return _resolve(self.host, self.port)

    def _new_conn(self) -> socket.socket:
        *firsts, last = self._addresses()
        for address in firsts:
            with suppress(OSError):
                return self._open(address)
        return self._open(last)

    def _open(self, address: str) -> socket.socket:
        wait = self.timeout if isinstance(self.timeout, float | int) else _seconds_left()
        opened = create_connection(
            (address, self.port), min(wait, _seconds_left()), socket_options=self.socket_options
        )
        deadline, _, ending = _request.get()
        # A copy, because TLS takes the original over.
        copy = ending.enter_context(opened.dup())
        alarm = threading.Timer(deadline - time.monotonic(), _hang_up, [copy])
        alarm.daemon = True
        alarm.start()
        ending.callback(alarm.cancel)
        return opened


class _Public(_Timed):
    def _addresses(self) -> list[str]:
        found = super()._addresses()
        if allowed := [one for one in found if is_allowed(one, _request.get().networks)]:
            return allowed
        raise Unfetchable(
            f"{self.host} is not on the public internet. Whoever runs this library can allow "
            "its network with CRUXMAP_ALLOWED_NETWORKS."
        )


def _pools(connection: type[_Timed]) -> dict[str, type]:
    secure = type("SecureConnection", (connection, HTTPSConnection), {})
    return {
        "http": type("Pool", (HTTPConnectionPool,), {"ConnectionCls": connection}),
        "https": type("SecurePool", (HTTPSConnectionPool,), {"ConnectionCls": secure}),
    }


_POOLS, _PUBLIC_POOLS = _pools(_Timed), _pools(_Public)


class _Adapter(HTTPAdapter):
    def __init__(self, pools: dict[str, type]) -> None:
        super().__init__()
        self.poolmanager.pool_classes_by_scheme = self._pools = pools

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        # A SOCKS proxy's pools are of its own kind.
        if isinstance(manager, ProxyManager):
            manager.pool_classes_by_scheme = self._pools
        return manager
