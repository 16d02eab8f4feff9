import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from claims.models import Debate
from claims.suggestions.offering import offer_claim, offer_link
from tests.support.library import make_claim, make_debate, make_paper
from tests.support.suggestions import TOOLS, otters

QUEUE = "/review/suggestions/"


@pytest.fixture
def o(db):
    return otters()


def test_the_best_is_shown_in_context_and_the_home_page_counts(web, o):
    page = web.get(QUEUE).text
    assert f"I watched for a year. <mark>{TOOLS}</mark>" in page
    assert "Suggested by the program “skimmer”" in page
    assert "4 suggestions</a> wait for your review" in web.get("/").text


def test_filters(web, o):
    for query, first, left in [
        (f"paper={o.essay.citekey}", o.tools, 3),
        (f"claim={o.clever.pk}", o.evidence, 1),
        ("method=weigher", o.evidence, 1),
        ("kind=rebuts", o.joining, 1),
        ("kind=%00x", None, 0),
    ]:
        context = web.get(f"{QUEUE}?{query}").context
        assert (context.get("suggestion"), context["left"]) == (first, left)
    for query in ("paper=nobody", "claim=x", f"suggestion={10**30}"):
        assert web.get(f"{QUEUE}?{query}").status_code == 404


def test_a_refusal_keeps_what_was_typed_and_makes_nothing(web, o):
    typed = {"text": "My words.", "question": "Why?", "claim_text": "clever otters"}
    refusal = web.post(f"{QUEUE}{o.tools.pk}/", typed)
    assert refusal.status_code == 400
    assert "My words.</textarea>" in refusal.text
    assert "Pick one of the claims found" in refusal.text
    assert (
        "Write the claim" in web.post(f"{QUEUE}{o.tools.pk}/", {"text": "", "question": "?"}).text
    )
    assert not Debate.objects.exists()


def test_an_existing_claim_is_used_and_then_put_forward(web, o):
    reply = web.post(f"{QUEUE}{o.tools.pk}/?method=skimmer", {"instead": o.clever.pk})
    assert reply.url == f"{QUEUE}?method=skimmer&suggestion={o.habit.pk}"
    forward = {"action": "put-forward", "question": "Are otters clever?"}
    assert "Accepted by" in web.post(f"{QUEUE}{o.tools.pk}/", forward, follow=True).text
    assert Debate.objects.get().positions.get().claim == o.clever


def test_queries_do_not_grow_with_the_queue(web, o):
    def count():
        with CaptureQueriesContext(connection) as queries:
            web.get(f"{QUEUE}?suggestion={o.tools.pk}")
        return len(queries)

    make_claim("Otters use many tools.")
    few = count()
    for n in range(5):
        paper = make_paper(f"Study {n}", abstract="Otters dive.")
        found = offer_claim(f"m{n}", paper, f"Otters dive {n} times.", "Otters dive.", score=0.75)
        offer_link(f"m{n}", paper, "rebuts", make_claim(f"Otters use {n} tools."), score=0.79)
        offer_link(f"m{n}", found, "supports", o.clever, score=0.5)
        make_debate(f"Question {n}?")
    assert count() == few


def test_a_paper_that_is_not_cited_for_the_claim_can_be_left_out(web, o):
    web.post(f"{QUEUE}{o.tools.pk}/", {"uncited": "on"})
    o.tools.refresh_from_db()
    assert (o.tools.state, o.study.links.count()) == ("accepted", 0)


def test_a_link_cannot_be_accepted_before_its_claims(web, o):
    page = f"{QUEUE}?suggestion={o.joining.pk}"
    assert "joins first" in web.get(page).text
    web.post(f"{QUEUE}{o.habit.pk}/")
    reply = web.post(f"{QUEUE}{o.tools.pk}/", {"text": "Otters wield stones."}, follow=True)
    assert "Accepted: “Otters wield stones.”" in reply.text
    assert "joins first" not in web.get(page).text
