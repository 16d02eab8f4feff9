import html
import re

import pytest

from tests.support.library import make_claim, make_paper


def test_the_bibtex_link_exports_every_page_of_the_list(web):
    for n in range(41):
        make_paper(f"Otters {n}", year=2001)
    make_paper("Otters later", year=2020)
    response = web.get("/papers/?q=otters&year_to=2010&page=2&kind=&has_full_text=")
    assert len(response.context["page"]) == 1
    download = web.get(html.unescape(re.search('href="(/papers/export/[^"]*)', response.text)[1]))
    assert download["Content-Disposition"] == 'attachment; filename="otters.bib"'
    assert download.getvalue().count(b"\n@") + 1 == 41


@pytest.mark.parametrize("path", ["/papers/", "/papers/export/"])
@pytest.mark.parametrize(
    "query", ["year_from=soon", "debate=none", "kind=poem", "position=x", "side=for", "q=%00"]
)
def test_a_bad_filter_is_named(web, path, query):
    response = web.get(f"{path}?{query}")
    assert response.status_code == 400
    assert f"{query.partition('=')[0]}=" in re.search('role="alert">(.*)', response.text)[1]


def test_an_unknown_format_is_refused(web):
    assert web.get("/papers/export/?format=scroll").status_code == 400


def test_search_pages_claims_and_papers_apart(web):
    claims = [make_claim(f"Otter number {n} swims.") for n in range(21)]
    paper = make_paper("Otters at sea")
    make_paper("Herons")
    response = web.get("/search/?q=otter&claims=2")
    assert [result.claim for result in response.context["claim_results"]] == claims[20:]
    assert [result.paper for result in response.context["paper_results"]] == [paper]
    assert 'class="badge open"' in response.text
    assert 'href="?q=otter&amp;claims=1#claims">Previous' in response.text
