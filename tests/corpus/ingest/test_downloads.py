"""Web addresses as sources, cited addresses fetched on request, and open copies."""

from ipaddress import ip_network

import pytest
from django.urls import reverse

from corpus.ingest import add_source, lookup, progress
from corpus.models import Source
from corpus.services import documents
from cruxcore.jobs.models import Job
from papers import identifiers
from papers.models import Paper
from papers.record import Record
from papers.services import library
from tests.support.library import OWNER, run_jobs
from tests.support.pdfs import make_pdf

PAGE = (
    "<html><head><title>Why bees dance</title></head><body><article><h1>Why bees dance</h1>"
    "<p>A forager that has found clover tells the hive where it is, by dancing on the comb.</p>"
    "</article></body></html>"
)


@pytest.fixture
def site(db, catalogue, settings):
    settings.ALLOWED_NETWORKS = [ip_network("127.0.0.1")]
    return catalogue


def add(text):
    added = add_source.add_text(OWNER, text)
    run_jobs()
    return [Source.objects.get(pk=source.pk) for source in added]


def asked(site, service):
    return [request.path for request in site.requests if request.service == service]


def test_a_pasted_list_of_addresses(site):
    site.add_preprint("2001.00001", "Counting bees", ["Mia Roy"])
    page, pdf = site.add_page("bees,2/", PAGE), site.add_page("get", make_pdf(["Wasps do not."]))
    short = site.add_page("short", status=301, Location=page)
    listed = [short, pdf, f"{site.url('site')}/lost", "https://arxiv.org/abs/2001.00001?context=cs"]
    essay, paper, lost, preprint = add("\n".join(listed))
    assert (essay.paper.title, essay.paper.kind, essay.paper.url) == (
        "Why bees dance",
        "essay",
        page,
    )
    assert (paper.paper.kind, documents.current(paper.paper).format) == ("research", "pdf")
    assert lost.error == f"{lost.name}: there is no such page (HTTP 404)."
    assert preprint.paper.title == "Counting bees"

    before = asked(site, "site")
    again = add(f"{short}\n{page}index.html?utm_source=feed#top")
    assert [(source.paper, source.already_there) for source in again] == [(essay.paper, True)] * 2
    assert asked(site, "site") == before


def test_a_refused_address_is_the_error_of_its_source(db, catalogue):
    private, other = add(f"{catalogue.add_page('a', PAGE)} ftp://127.0.0.1/a")
    assert "CRUXMAP_ALLOWED_NETWORKS" in private.error
    assert "not an http or https address" in other.error


@pytest.mark.parametrize(("deferrals", "error"), [(1, ""), (12, "stopped trying")])
def test_a_site_that_is_down_is_retried_for_a_while(site, deferrals, error):
    site.fail("site", 503)
    (source,) = add(site.add_page("a", PAGE))
    assert (source.error, Job.objects.get().state) == ("", "waiting")
    site.fail("site", 503, count=bool(error))
    progress.retry()
    Job.objects.update(deferrals=deferrals)
    run_jobs()
    source.refresh_from_db()
    assert error in source.error
    assert bool(source.paper) != bool(error)


def test_a_cited_address_is_fetched_only_on_request(site, api, web):
    url = site.add_page("a", status=404)
    record = Record({"title": url, "URL": url}, (identifiers.web_address(url),))
    paper = library.create(OWNER, record, "essay")
    assert (lookup.complete([paper]), site.requests) == (0, [])
    assert "Fetch it from the web" in web.get(reverse("paper", args=[paper.citekey])).text
    web.post(reverse("paper-fetch", args=[paper.citekey]))
    run_jobs()
    assert "no such page" in Job.objects.get(state="failed").message

    site.add_page("a", PAGE)
    assert api.post(f"/api/v1/papers/{paper.citekey}/fetch/").status_code == 202
    run_jobs()
    done = api.post(f"/api/v1/papers/{paper.citekey}/fetch/")
    assert (done.status_code, done.json()["title"]) == (200, "Why bees dance")
    assert "clover" in documents.current(paper).text


@pytest.mark.parametrize(
    ("email", "copies", "state"),
    [
        ("", ["open"], "none"),
        ("mia@example.org", ["refused", "landing", "down", "open"], "stored"),
        ("mia@example.org", ["refused", "landing"], "missing"),
        ("mia@example.org", [], "missing"),
        ("mia@example.org", ["down"], "pending"),
    ],
)
def test_open_copies(site, settings, email, copies, state):
    settings.CONTACT_EMAIL, settings.ARXIV_DELAY = email, 0
    addresses = {
        "open": site.add_page("open", make_pdf(["Bees count to four."])),
        "refused": site.add_page("refused", PAGE, status=403),
        "landing": site.add_page("landing", PAGE),
        "down": site.add_page("down", status=503),
    }
    site.add_article("10.1000/bees1", "Counting bees", ["Mia Roy"], 2020)
    site.add_open_copies("10.1000/bees1", *map(addresses.get, copies))
    add("10.1000/bees1")
    assert Paper.objects.get().full_text == state
    assert bool(asked(site, "unpaywall")) == bool(email)
    assert not Job.objects.filter(state="failed")
