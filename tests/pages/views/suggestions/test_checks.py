import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from corpus.factcheck import report
from tests.support.library import add_file, make_paper

ABSTRACT = "We walked the marsh. The heron survey covered 12% of the northern marsh that spring."


def essay_citing(*shares):
    paragraphs = []
    for n, share in enumerate(shares):
        arxiv = f"21{len(shares):02}.0000{n}"
        make_paper(f"Herons, count {n} of {len(shares)}", arxiv=arxiv, abstract=ABSTRACT)
        paragraphs.append(
            f"Birds were counted (arXiv:{arxiv}). The heron survey covered {share}% of the marsh."
        )
    return add_file(f"birds{len(shares)}.md", "# Birds\n\n" + "\n\n".join(paragraphs)).paper


@pytest.fixture(autouse=True)
def _offline(db, settings):
    settings.OFFLINE = True


def test_a_flag_comes_first_and_leads_to_both_places(web):
    essay = essay_citing(12, 12, 12, 12, 12, 40)
    address = reverse("checks", args=[essay.citekey])
    page = web.get(address).text
    assert "The essay has “40%” where a close passage has “12%”" in page
    assert "Worth checking" not in web.get(address, {"page": 2}).text
    places = re.findall(r'href="([^"]*\?at=[^"#]*)', page)[:2]
    marked = [re.search("<mark.*?>(.*?)</mark>", web.get(html.unescape(p)).text)[1] for p in places]
    assert marked == ["The heron survey covered 40% of the marsh.", ABSTRACT.partition(". ")[2]]
    for name in ("paper", "audit"):
        assert address in web.get(reverse(name, args=[essay.citekey])).text


def test_the_api_gives_the_same(api):
    essay = essay_citing(12, 40)
    first, second = api.get(f"/api/v1/papers/{essay.citekey}/checks/").json()["results"]
    assert (first["flagged"], second["flagged"], first["abstract_only"]) == (1, 0, True)
    check = first["checks"][0]
    assert (check["flags"], check["cites"]) == ([{"written": "40%", "given": "12%"}], False)
    [passage] = check["passages"]
    assert ABSTRACT[passage["start"] : passage["end"]] == passage["text"]


def test_with_nothing_to_check_the_page_says_what_to_do(web):
    bare, alone = make_paper("Untold"), add_file("alone.md", "# Alone\n\nIt cites nothing.").paper
    assert "Add the text" in web.get(reverse("checks", args=[bare.citekey])).text
    assert "add those papers" in web.get(reverse("checks", args=[alone.citekey])).text


def test_queries_do_not_grow_with_the_papers_cited():
    counts = []
    for essay in (essay_citing(40), essay_citing(40, 40, 40)):
        with CaptureQueriesContext(connection) as queries:
            assert all(one.checks[0].passages[0].page is None for one in report.of(essay))
        counts.append(len(queries))
    assert counts[0] == counts[1]
