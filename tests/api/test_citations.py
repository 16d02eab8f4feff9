from unittest import mock

import pytest

from claims.services import tagging
from cruxcore.errors import Unavailable
from tests.support.citations import cite, make_text
from tests.support.library import OWNER, make_debate, make_paper, run_jobs

TITLE = "How otters choose their stones"
WRONG_YEAR = {"kind": "wrong-year", "message": "Too early.", "written": "2015", "record": "2020"}


@pytest.fixture
def cited(db):
    study = make_paper("Beaver dams", arxiv="2101.00002")
    essay = make_text("On otters", "See [1]. A team agrees. Not this.\nRoy 2015")
    entry = cite(essay, "Roy 2015", study, findings=[WRONG_YEAR])
    cite(essay, "[1]", study, entry=entry, form="label")
    cite(essay, "Not this", dismissed=True, settled_by="owner")
    return essay, study, cite(essay, "A team", form="description", title=TITLE)


def test_filters(get, cited):
    essay, study, _ = cited
    for query, texts in {
        f"citing={essay.citekey}": ["[1]", "A team", "Roy 2015"],
        f"paper={study.citekey}": ["[1]", "Roy 2015"],
        "state=unresolved": ["A team"],
        "form=label": ["[1]"],
        "finding=wrong-year": ["Roy 2015"],
        "unsettled=true": ["A team"],
        "unsettled=false": ["[1]", "Roy 2015"],
        "dismissed=true": ["Not this"],
    }.items():
        assert [c["text"] for c in get(f"citations/?{query}")["results"]] == texts, query


def test_settling(api, cited, catalogue, settings):
    _, study, team = cited
    catalogue.add_preprint("2101.00001", TITLE, ["Mia Roy"])

    def post(route, status=200, **body):
        response = api.post(f"/api/v1/citations/{team.pk}/{route}/", body)
        assert response.status_code == status, response.content
        return response.json()

    post("confirm", 400)
    assert list(post("choose", 400, candidate=0)) == ["candidate"]
    assert list(post("choose", 400)) == ["paper"]
    assert post("search", q=TITLE)["candidates"] == []
    assert not catalogue.requests
    assert post("search", q=TITLE, catalogues=True)["candidates"][0]["title"] == TITLE
    assert post("choose", candidate=0)["paper"]["arxiv_id"] == "2101.00001"
    assert post("choose", paper=study.citekey)["paper"]["citekey"] == study.citekey
    assert post("confirm")["settled_by"] == "owner"
    assert post("dismiss")["dismissed"]
    assert not post("reopen")["dismissed"]
    with mock.patch(
        "cruxmap.api.views.citations.review.search", side_effect=Unavailable("It is down.")
    ):
        post("search", 503, q="something else", catalogues=True)
    settings.OFFLINE = True
    post("search", 409, q="something else", catalogues=True)


def test_the_audit_and_its_switch(api, get, cited):
    route = f"papers/{cited[0].citekey}/"
    audit = get(f"{route}audit/")
    assert audit["states"] == {"resolved": 1, "unresolved": 1}
    assert audit["findings"] == [WRONG_YEAR | {"citation": audit["works"][1]["id"]}]
    assert get(route)["library_only"] is False
    assert api.patch(f"/api/v1/{route}", {"library_only": True}).json()["library_only"] is True


def test_a_missing_work_is_looked_up(api, get, cited, catalogue):
    catalogue.add_preprint("2101.00001", TITLE, ["Mia Roy"])
    debate, position = make_debate("Do otters plan?", "They plan.")
    study = make_text("A study", TITLE, "research")
    cite(study, TITLE, title=TITLE)
    tagging.tag(OWNER, study, "supports", position.claim)
    [work] = get(f"debates/{debate.slug}/missing/")["results"]
    assert (work["title"], work["cited_by"]) == (TITLE, [study.citekey])
    assert api.post(f"/api/v1/citations/{work['citation']}/look-up/").status_code == 202
    run_jobs()
    assert get(f"debates/{debate.slug}/missing/")["count"] == 0
