import gzip
import socket
import threading
import time
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from functools import partial
from ipaddress import ip_network

import pytest

from corpus.ingest import downloads
from cruxcore.errors import Invalid, Unavailable
from cruxcore.jobs.models import Job
from papers.http import catalogue_client, sockets, web
from papers.identifiers import web_address
from tests.support.catalogue import FakeCatalogue


@pytest.fixture
def site(catalogue, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1")]
    return catalogue


def test_the_address_rule():
    public = ["8.8.8.8", "2606:4700::1", "::ffff:8.8.8.8", "64:ff9b::808:808"]
    others = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.192
        224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1
        ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 64:ff9b:1::a00:1 ::ffff:0:a00:1 2001:0:a00:1::1
        192.88.99.1 198.18.0.1 240.0.0.1 3fff::1 168.63.129.16""".split()  # noqa: SIM905
    assert [one for one in public + others if sockets.is_allowed(one)] == public
    assert [one for one in others if sockets.is_allowed(one, [ip_network("10.1.0.0/16")])] == [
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


def test_the_rule_is_put_to_the_number_however_the_host_was_spelt(catalogue, monkeypatch):
    address = catalogue.add_page("a", "Bees")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(("127.0.0.1", 0),)])
    for host in ("2130706433", "0x7f.1", "0177.0.0.1", "127.1", "bees.test"):
        with pytest.raises(web.Unfetchable, match="not on the public internet"):
            web.fetch(address.replace("127.0.0.1", host))
    assert not catalogue.requests


def test_a_password_is_not_sent(site):
    address = site.add_page("a", "Bees").replace("//", "//mia:secret@")
    for given in (address, site.add_page("b", status=302, Location=address)):
        with pytest.raises(web.Unfetchable, match="user name or password"):
            web.fetch(given)
    assert [request.path for request in site.requests] == ["b"]


def test_only_the_catalogues_use_a_proxy(site, monkeypatch):
    address = site.add_page("a", "Bees")
    with FakeCatalogue() as proxy:
        proxy.add_page("a", "Wasps")
        monkeypatch.setenv("http_proxy", proxy.url(""))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert web.fetch(address).body == b"Bees"
        assert catalogue_client.get("Crossref", address, catalogue_client.JSON).body == b"Wasps"


def test_a_packed_body_is_never_unpacked_whole(site):
    twice = gzip.compress(gzip.compress(bytes(50_000_000), 1))
    address = site.add_page("a", twice, Content_Encoding="gzip, gzip")
    tracemalloc.start()
    try:
        with pytest.raises(web.Unfetchable, match="more than 1 MB"):
            web.fetch(address, replace(web.PAGE, megabytes=1))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_silent_resolver_meets_the_deadline(site, monkeypatch):
    done = threading.Event()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: done.wait() and [])
    with pytest.raises(Unavailable, match="in time"):
        web.fetch(site.add_page("a", "Bees"), replace(web.PAGE, seconds=0.1))
    done.set()


@pytest.mark.parametrize("fetch", [web.fetch, partial(catalogue_client.get, "Crossref")])
@pytest.mark.parametrize(
    ("scheme", "opening"),
    [
        ("http", b"HTTP/1.1 200 OK\r\nLong: "),
        ("http", b"HTTP/1.0 200 OK\r\n\r\n"),
        ("https", b"\x16\x03\x03\x3f\xff"),
    ],
)
def test_a_trickle_meets_the_deadline(site, fetch, scheme, opening):
    def trickle():
        with suppress(OSError), server.accept()[0] as connection:
            connection.sendall(opening)
            while True:
                connection.sendall(b"a")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=trickle, daemon=True).start()
        address = f"{scheme}://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(Unavailable, match="in time"):
            fetch(address, replace(web.PAGE, seconds=0.2))


def test_an_open_copy_at_arxiv_is_fetched_from_its_address_for_programs(db, catalogue):
    catalogue.add_preprint("2101.00001", "Owls", ["Ken Ito"], pdf=b"%PDF-1.4 %%EOF")
    copies = [catalogue.add_page("a", b"%PDF-other"), "https://arxiv.org/pdf/2101.00001"]
    assert downloads.first_pdf(Job(), copies) == b"%PDF-1.4 %%EOF"
    assert [request.service for request in catalogue.requests] == ["arxiv-pdf"]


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
