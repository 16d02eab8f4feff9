import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from papers.models import Paper
from tests.support.written import record

DEBATE = "debates/which-is-it"


@pytest.fixture
def made(db):
    return record("c2 rebuts c1; p1 supports c1; p2 supports c2; p3 rebuts c2; c3 supports c1")


def test_why(get, made):
    assert get(f"claims/{made.claims[2].pk}/why/") == {
        "text": "It is backed by a finding of Roy 2002. Against it stands a finding of Roy 2003.",
        "links": [made.links[3].pk, made.links[4].pk],
    }
    assert "starts from is contested" in get(f"links/{made.links[1].pk}/why/")["text"]


def test_cruxes_are_a_plain_list(get, made):
    [crux] = get(f"{DEBATE}/cruxes/")
    assert (crux["claim"], crux["text"], crux["statuses_moved"]) == (
        made.claims[2].pk,
        "Claim 2.",
        1,
    )
    assert crux["effects"] == [
        {
            "position": made.positions[1].pk,
            "claim": made.claims[1].pk,
            "if_true": "contested",
            "if_false": "supported",
            "links": [made.links[1].pk],
        }
    ]


def test_weak_spots(get, made):
    assert get(f"{DEBATE}/weak-spots/")["count"] == 4
    spots = get(f"{DEBATE}/weak-spots/?kind=single-paper")["results"]
    assert [(spot["claim"], spot["paper"], spot["steps"]) for spot in spots] == [
        (made.claims[n].pk, made.papers[n].citekey, n - 1) for n in (1, 2)
    ]


@pytest.mark.parametrize(
    ("query", "status", "left_out"),
    [
        ("without={2}", "supported", [2]),
        ("without={1},{3}", "opposed", [1, 3]),
        ("until=2002", "contested", [3]),
        ("until=2001&without={1}", "open", [1, 2, 3]),
    ],
)
def test_what_if_writes_nothing(get, made, query, status, left_out):
    keys = [None, *(paper.citekey for paper in made.papers.values())]
    with CaptureQueriesContext(connection) as queries:
        found = get(f"{DEBATE}/what-if/?{query.format(*keys)}")
    writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert [sql for sql in writes if "accounts_token" not in sql] == []
    [fate] = found["positions"]
    assert (fate["before"], fate["after"]) == ("contested", status)
    assert fate["papers_before"] == {"for": [keys[1]], "against": [keys[2]], "defends": [keys[3]]}
    assert sum(map(len, fate["papers_after"].values())) == 3 - len(left_out)
    assert found["left_out"] == [keys[n] for n in left_out]


def test_undated_papers_are_left_out_of_any_year_and_end_the_timeline(get, made):
    Paper.objects.filter(pk=made.papers[2].pk).update(year=None)
    changes = get(f"{DEBATE}/what-if/?until=3000")["changes"]
    assert [(c["text"], c["after"]) for c in changes] == [
        ("Claim 1.", "supported"),
        ("Claim 2.", "opposed"),
    ]
    [line] = get(f"{DEBATE}/timeline/")
    assert [tuple(year.values()) for year in line["years"]] == [
        (2001, 1, 0, "supported"),
        (2003, 0, 0, "supported"),
        (None, 0, 1, "contested"),
    ]


def test_an_unknown_paper_is_named(api, made):
    response = api.get(f"/api/v1/{DEBATE}/what-if/?without=nobody")
    assert response.status_code == 400
    assert "nobody" in response.json()["without"][0]
