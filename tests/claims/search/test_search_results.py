import re
from html import unescape

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims.queries import similarity
from claims.search import reindexing
from claims.search.results import Search
from claims.services import links
from corpus.citations.candidate_search import LibraryShelves
from corpus.search import passages
from tests.support.library import add_file, make_claim, make_debate, make_paper, run_jobs
from tests.support.pdfs import make_pdf


def test_the_page_leads_to_the_passage(web):
    pages = ["Rivers rise in the spring and fall again.", "Otters break mussels on a flat stone."]
    add_file("rivers.pdf", make_pdf(pages, title="Rivers"))
    make_claim("<b>Mussels</b> are food.")
    text = web.get("/search/?q=mussel").text
    assert "&lt;b&gt;<mark>Mussels</mark>" in text
    assert "Search by meaning is off" in text
    [address] = re.findall(r'href="([^"]+)">Page 2<', text)
    assert re.search(r"<mark[^>]*sought[^>]*>[^<]*mussels", web.get(unescape(address)).text)
    assert "Nothing has all these words" in web.get("/search/?q=mussel+zebra").text
    assert web.get("/search/?q=mussel&year_from=soon").status_code == 400


def test_filters_narrow_papers_and_claims(api, actor):
    debate, yes, no = make_debate("Do otters plan?", "Otters plan.", "Otters only react.")
    old, new = make_paper("Otters then", year=1990), make_paper("Otters now", year=2020)
    make_paper("Otters elsewhere", year=2020)
    make_claim("Otters are brown.")
    links.connect(actor, old, "supports", yes.claim)
    links.connect(actor, new, "supports", no.claim)
    for narrowing, texts in {
        f"debate={debate.slug}": {"Otters plan.", "Otters only react.", old.title, new.title},
        f"position={yes.pk}": {"Otters plan.", "Otters then"},
        "year_from=2000": {"Otters only react.", "Otters now", "Otters elsewhere"},
        "year=1990&only=papers": {"Otters then"},
    }.items():
        results = api.get(f"/api/v1/search/?q=otter&{narrowing}").json()["results"]
        assert {result["text"] for result in results} == texts, narrowing
    assert "Otters then" in api.get("/api/v1/search/?q=otter&format=csv").getvalue().decode()
    assert list(api.get("/api/v1/search/?q=otter&debate=none").json()) == ["debate"]


@pytest.mark.parametrize(
    "address",
    [
        "/search/?q=otter",
        "/search/?q=otter+zebra&year_from=1900",
        "/api/v1/search/?q=otter",
        "/pickers/claims/?q=otter",
        "/api/v1/claims/similar/?text=otter",
    ],
)
def test_queries_do_not_grow_with_the_library(web, actor, address):
    def grow(numbers):
        for n in numbers:
            _, position = make_debate(f"Does otter {n} swim?", f"Otter {n} swims.")
            paper = make_paper(f"Otter {n}", abstract="Otters swim.", year=2020)
            links.connect(actor, paper, "supports", position.claim)
            add_file(f"{n}.txt", f"Note {n}\n\nOn day {n} an otter was seen by the weir.\n")
        web.get(address)
        make_claim(f"Otters have been counted {numbers[-1]} times.")
        with CaptureQueriesContext(connection) as queries:
            return web.get(address).text.lower().count("otter"), len(queries)

    (few, queries), (many, later) = grow(range(1)), grow(range(1, 6))
    assert many > few > 0
    assert later == queries <= 20


def test_the_form_keeps_what_was_chosen(web):
    debate, yes, no = make_debate(f"Do <otters> {'really ' * 20}plan?", "They do.", "They don't.")
    page = lxml.html.fromstring(web.get(f"/search/?q=a&debate={debate.slug}&position={no.pk}").text)
    [debates], [positions] = (page.xpath(f"//select[@id='{n}']") for n in ("debate", "position"))
    assert (debates.value, positions.value) == (debate.slug, str(no.pk))
    assert positions.value_options == ["", str(yes.pk), str(no.pk)]
    assert debates[1].text == positions[1].get("label") == f"{debate.question[:79]}…"


@pytest.fixture
def earlier(db):
    """Added while the models are off."""
    return make_paper("Physicians treat cardiac disease"), make_paper("Tides of the north coast")


def test_meaning_finds_other_words(earlier, models):
    (heart, tides), query = earlier, "doctors cure heart illness"
    claim = make_claim("Physicians treat cardiac disease well.")
    make_claim("Tides are high in spring.")
    assert passages.find(query) == []
    reindexing.catch_up()
    run_jobs()
    found = Search(query, {})
    assert [(one.pk, one.has_words) for one in found.papers] == [(heart.pk, False)]
    assert [one.pk for one in found.claims] == [claim.pk]
    assert passages.find(f'"{query}"') == passages.find(query, papers=[tides]) == []
    assert [one.claim for one in similarity.similar(query)] == [claim]
    candidates = LibraryShelves(tides, None).library_about(query.split())
    assert [candidate.citekey for candidate in candidates] == [heart.citekey]
