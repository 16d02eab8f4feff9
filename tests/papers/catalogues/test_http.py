"""Every way to fail is `Unavailable`, for every client, and the gate sees it."""

from dataclasses import replace
from ipaddress import ip_network

import pytest

from cruxcore.errors import Unavailable
from papers.http import catalogue_client
from papers.http.web import Unfetchable
from papers.record import ARXIV, WorkId
from tests.support.catalogue import Answer, FakeCatalogue


@pytest.fixture(params=["arxiv", "arxiv-pdf", "crossref", "datacite", "unpaywall"])
def service(request):
    return request.param


@pytest.fixture
def ask(service, fake, arxiv, crossref, datacite, unpaywall):
    fake.add_open_copies("10.5555/owl.1", "https://owls.test/a.pdf")
    fake.add_preprint("2101.00001", "Quiet Owls", ["Ken Ito"], pdf=b"%PDF-1.4 some pages %%EOF")
    fake.add_article("10.5555/owl.1", "Quiet Owls", ["Ken Ito"], 2022)
    return {
        "arxiv": lambda: arxiv.fetch(["2101.00001"]),
        "arxiv-pdf": lambda: arxiv.pdf("2101.00001"),
        "crossref": lambda: crossref.fetch("10.5555/owl.1"),
        "datacite": lambda: datacite.fetch(WorkId(ARXIV, "2101.00001")),
        "unpaywall": lambda: unpaywall.pdf_addresses("10.5555/owl.1"),
    }[service]


@pytest.mark.parametrize(
    ("mode", "cause"),
    [
        *((status, f"HTTP {status}") for status in (400, 403, 406, 429, 500, 503)),
        ("html", "web page"),
        ("cut", "cut off"),
        (Answer(b"short", headers=[("Content-Length", 99)]), "cut off"),
        (Answer(b""), "sent"),
        (Answer(b"[]"), "sent"),
        (Answer(b'{"message": {}, "data": {"attributes": {}}}'), "sent"),
        (Answer(b"<other/>"), "sent"),
    ],
)
def test_failures(service, ask, fake, gate, mode, cause):
    fake.fail(service, mode)
    with pytest.raises(Unavailable, match=f"(?i){service.removesuffix('-pdf')} .*{cause}"):
        ask()
    assert gate.failures == [service]
    assert ask()
    assert gate.turns == [request.service for request in fake.requests] == [service] * 2
    assert fake.requests[0].headers["User-Agent"].startswith("cruxmap/")
    assert fake.requests[0].headers["Accept"].startswith("application/")


@pytest.mark.parametrize("mode", ["hang", Answer(b" " * 5000, pause=0.02)])
def test_deadline(service, ask, fake, monkeypatch, mode):
    for kind in ("ATOM", "JSON", "PDF"):
        monkeypatch.setattr(
            catalogue_client, kind, replace(getattr(catalogue_client, kind), seconds=0.2)
        )
    fake.fail(service, mode)
    with pytest.raises(Unavailable, match="in time"):
        ask()


def test_byte_cap(fake):
    fake.fail("crossref", Answer(b" " * 1_000_001))
    with pytest.raises(Unavailable, match="more than 1 MB"):
        catalogue_client.get(
            "Crossref", fake.url("crossref"), replace(catalogue_client.JSON, megabytes=1)
        )


def test_server_that_has_stopped():
    with FakeCatalogue() as stopped:
        url = stopped.url("crossref")
    with pytest.raises(Unavailable, match=r"Crossref could not be reached .*refused"):
        catalogue_client.get("Crossref", url, catalogue_client.JSON)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("90", 90), ("Wed, 01 Jan 2020 00:00:00 GMT", 0), ("soon", None), ("9" * 30, 86400)],
)
def test_retry_after(fake, crossref, header, seconds):
    fake.fail("crossref", Answer(b"", 429, [("Retry-After", header)]))
    with pytest.raises(Unavailable) as failure:
        crossref.search("owls", 2)
    assert failure.value.retry_after == seconds


@pytest.mark.parametrize(
    "body", [b"<html>No site</html>", b"\xef\xbb\xbf<html>", b"<?xml?><html>", b"<p>No</p>", b""]
)
def test_a_404_web_page_says_nothing_about_the_work(fake, crossref, body):
    fake.fail("crossref", Answer(body, 404))
    with pytest.raises(Unavailable, match="404"):
        crossref.fetch("10.5555/owl.1")


def test_a_redirect_within_the_catalogue_is_followed(fake, crossref):
    fake.add_article("10.5555/kept.1", "Owls", [], 2022)
    fake.fail("crossref", Answer(b"", 301, [("Location", "/crossref/works/10.5555/kept.1")]))
    assert crossref.fetch("10.5555/alias.1").title == "Owls"


def test_a_redirect_elsewhere_meets_the_address_rule(service, ask, fake):
    with FakeCatalogue() as other:
        fake.fail(service, Answer(b"", 302, [("Location", other.add_page("a", "Bees"))]))
        with pytest.raises(Unavailable, match="not on the public internet"):
            ask()
        assert not other.requests


def test_another_site_cannot_say_that_a_work_is_unknown(fake, crossref, gate):
    gate.networks = [ip_network("127.0.0.1")]
    with FakeCatalogue() as other:
        fake.fail("crossref", Answer(b"", 302, [("Location", other.add_page("a", "No", 404))]))
        with pytest.raises(Unavailable, match="404"):
            crossref.fetch("10.5555/owl.1")
        assert [request.params for request in other.requests] == [{}]


def test_a_403_stops_requests_to_arxiv_for_a_day(fake, arxiv):
    fake.fail("arxiv-pdf", 403)
    with pytest.raises(Unavailable) as failure:
        arxiv.pdf("2101.00001")
    assert failure.value.retry_after == 86400


def test_a_pdf_that_is_too_large_is_no_outage(fake, arxiv, gate):
    fake.fail("arxiv-pdf", Answer(b"%PDF-", headers=[("Content-Length", 10**9)]))
    with pytest.raises(Unfetchable, match="more than 100 MB"):
        arxiv.pdf("2101.00001")
    assert not gate.failures
