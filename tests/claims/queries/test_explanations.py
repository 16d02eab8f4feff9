import pytest

from claims.models import Link
from claims.queries import explanations
from claims.services import status_updates, withdrawal
from papers.models import Paper
from tests.support.written import record

BACKED = "It is backed by a finding of Roy 2001. "
UNOPPOSED = "Nothing speaks against it."

# The links, the words for claim 1, and the links that they name.
CLAIMS = {
    "nothing": ("", "No evidence has been recorded", []),
    "a finding": ("p1 supports c1; e2 supports c1", BACKED + UNOPPOSED, [1]),
    "many": ("p1 supports c1; p2 supports c1; p3 supports c1", "2002 and 1 more.", [1, 2, 3]),
    "only argued": ("e1 supports c1", "rests on an argument in Roy 2001 (which is only arg", [1]),
    "a contested source": (
        "c2 supports c1; p1 supports c2; p2 rebuts c2",
        "It rests on “Claim 2” (which is itself contested).",
        [1],
    ),
    "undercut": ("p1 supports c1; e2 undercuts l1", "(though an argument in Roy 2002 sugg", [1, 2]),
    "a premise": ("p1 supports c1; c2 underpins l1", "depends on “Claim 2”, which is not", [1, 2]),
    "contested": ("p1 supports c1; p2 rebuts c1", BACKED + "Against it stands a finding", [1, 2]),
    "opposed": ("p1 rebuts c1", "Nothing supports it. Against it stands a finding", [1]),
    "answered": (
        "p1 supports c1; p2 rebuts c1; p3 undercuts l2",
        "No objection counts: it faces only a finding of Roy 2002 (but a finding of Roy 2003 shows",
        [1, 2, 3],
    ),
    "a bare objection": ("p1 supports c1; c2 rebuts c1", "“Claim 2” (which has no evid", [1, 2]),
    "a circle": ("c2 supports c1; c3 supports c2; c1 supports c3", "in a circle", [1]),
    "no circle": ("c2 supports c1; c1 supports c3", "“Claim 2” (which has no evidence", [1]),
}


@pytest.mark.parametrize(("text", "words", "links"), CLAIMS.values(), ids=CLAIMS)
def test_a_status_is_explained(db, django_assert_max_num_queries, text, words, links):
    made = record(text)
    with django_assert_max_num_queries(5):
        found = explanations.of_claim(made.claims[1])
    assert words in found.text
    assert found.links == [made.links[n].pk for n in links]


def test_each_link_is_explained(db):
    made = record(
        "p1 supports c1; e2 supports c1; c2 supports c1; p3 supports c1; p1 undercuts l4;"
        "p4 supports c1; c2 underpins l6; c1 qualifies c3"
    )
    for number, words, blamed in [
        (1, "holds: it starts from a finding", []),
        (2, "as an argument it cannot settle", []),
        (3, "no force: no evidence", []),
        (4, "no force: a finding of Roy 2001 shows", [5]),
        (6, "depends on “Claim 2”", [7]),
        (8, "A qualification changes no status", []),
    ]:
        found = explanations.of_link(made.links[number])
        assert words in found.text
        assert found.links == [made.links[n].pk for n in blamed]


def test_what_was_retracted_or_withdrawn_is_said(actor):
    made = record("p1 supports c1; p2 supports c2")
    Paper.objects.filter(pk=made.papers[1].pk).update(retracted=True)
    status_updates.refresh(actor, Link.objects.all())
    withdrawal.withdraw(actor, made.claims[2])
    for row in (*made.claims.values(), *made.links.values()):
        row.refresh_from_db()
    assert "Roy 2001 (which has been retracted)" in explanations.of_claim(made.claims[1]).text
    assert "its paper has been retracted" in explanations.of_link(made.links[1]).text
    assert "has been withdrawn" in explanations.of_claim(made.claims[2]).text
    assert "one of its ends has been withdrawn" in explanations.of_link(made.links[2]).text
