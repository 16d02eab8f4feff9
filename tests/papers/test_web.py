import gzip
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_network

import pytest

from cruxmap.errors import Invalid, Unavailable
from cruxmap.papers import web
from cruxmap.papers.identifiers import web_address


@pytest.fixture
def site(catalogue, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1")]
    return catalogue


def test_the_address_rule():
    public = ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"]
    others = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.192
        224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1
        ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::""".split()  # noqa: SIM905
    assert [one for one in public + others if web.is_allowed(one)] == public
    assert [one for one in others if web.is_allowed(one, [ip_network("10.1.0.0/16")])] == [
        "10.1.2.3"
    ]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_refused_before_anything_is_sent(catalogue, host):
    with pytest.raises(web.Unfetchable, match="CRUXMAP_ALLOWED_NETWORKS"):
        web.fetch(catalogue.add_page("a", "Bees").replace("127.0.0.1", host))
    assert not catalogue.requests


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_redirect_is_checked_too(site, scheme):
    with socket.create_server(("127.0.0.2", 0)) as other:
        other.setblocking(False)
        target = f"{scheme}://127.0.0.2:{other.getsockname()[1]}/"
        with pytest.raises(web.Unfetchable, match="not on the public internet"):
            web.fetch(site.add_page("a", status=302, Location=target))
        with pytest.raises(BlockingIOError):
            other.accept()


def test_redirects_are_followed(site):
    end = site.add_page("end", "Bees")
    assert web.fetch(site.add_page("a", status=301, Location="end")) == web.Fetched(end, b"Bees")


@pytest.mark.parametrize(
    ("page", "error", "cause"),
    [
        ({"status": 404}, web.Unfetchable, "no such page"),
        ({"status": 403}, web.Unfetchable, "Save it from a browser"),
        ({"status": 302, "Location": "a"}, web.Unfetchable, "more than 10 times"),
        ({"status": 302, "Location": "gopher://127.0.0.1/"}, web.Unfetchable, "only http"),
        ({"status": 302, "Location": "http://["}, web.Unfetchable, "not a web address"),
        ({"status": 302, "Location": "b", "body": bytes(2**20)}, web.Unfetchable, "than 1 MB"),
        ({"body": gzip.compress(bytes(2**21)), "Content_Encoding": "gzip"}, web.Unfetchable, "MB"),
        ({"status": 503}, Unavailable, "out of service"),
        ({"status": 429}, Unavailable, "fewer requests"),
    ],
)
def test_what_goes_wrong_is_named(site, page, error, cause):
    with pytest.raises(error, match=cause):
        web.fetch(site.add_page("a", **page), replace(web.PAGE, megabytes=1))


def test_endless_headers_meet_the_deadline(site):
    def trickle():
        with suppress(OSError), server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nLong: ")
            while True:
                connection.sendall(b"a")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=trickle, daemon=True).start()
        with pytest.raises(Unavailable, match="in time"):
            web.fetch(
                f"http://127.0.0.1:{server.getsockname()[1]}/", replace(web.PAGE, seconds=0.3)
            )


def test_offline(site, settings):
    settings.OFFLINE = True
    with pytest.raises(Unavailable, match="offline"):
        web.fetch(site.add_page("a", "Bees"))
    assert not site.requests


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("HTTP://WWW.Bees.test:80/Dance/index.html#top", "https://bees.test/Dance"),
        ("www.bees.test/?utm_source=x&fbclid=y", "https://bees.test"),
        ("https://bees.test:8080/%7Ea/é/?b=2&a=1", "https://bees.test:8080/~a/%C3%A9?a=1&b=2"),
    ],
)
def test_spellings_of_an_address(written, expected):
    assert web_address(written) == web_address(expected) == ("url", expected)


@pytest.mark.parametrize(
    "written", ["", "mailto:a@bees.test", "http://[", "http://a b/", "http://"]
)
def test_what_is_no_address(written):
    with pytest.raises(Invalid):
        web_address(written)
