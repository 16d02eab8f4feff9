"""Decisions on citations: each hits the work that was meant, once, and can be undone exactly."""

import re

import pytest

from claims.models import Action, Link, Suggestion
from corpus.citations import candidate, candidate_lists, review
from corpus.citations.candidate_search import as_candidate
from corpus.models import Citation
from tests.support.citations import cite, make_text
from tests.support.library import add_file, make_paper, run_jobs


@pytest.fixture
def works(db):
    return [make_paper(title) for title in ("Otter stones", "Otter dams", "Heron nests")]


@pytest.fixture
def team(works):
    essay = make_text("On otters", "First a lab saw it. A team saw it. A group did not.")
    ranked = [as_candidate(paper).to_json() for paper in works[:2]]
    cite(essay, "a lab", form="description")
    cite(essay, "A group", form="description")
    return cite(essay, "A team", form="description", state="ambiguous", candidates=ranked)


def post(api, citation, route, status=200, **body):
    response = api.post(f"/api/v1/citations/{citation.pk}/{route}/", body)
    assert response.status_code == status, response.content
    return response.json()


def undo(api, action=None):
    action = action or Action.objects.filter(undone_at=None).last()
    return api.post(f"/api/v1/actions/{action.pk}/undo/")


def row(citation):
    return Citation.objects.values().get(pk=citation.pk)


def titles(reply):
    return [one["title"] for one in reply["candidates"]]


def test_a_search_leads_the_ranked_candidates_and_keeps_them(api, team):
    ranked = ["Otter stones", "Otter dams"]
    assert titles(post(api, team, "search", q="heron")) == ["Heron nests", *ranked]
    assert titles(post(api, team, "search", q="dams")) == ranked[::-1]
    assert titles(post(api, team, "search", q="walrus")) == ranked


def test_the_page_shows_results_only_with_their_search(web, team):
    def offered(response):
        return [one.title for one in response.context["candidates"].values()]

    found = web.post(f"/review/citations/{team.pk}/search/", {"q": "heron"}, follow=True)
    assert offered(found) == ["Heron nests", "Otter stones", "Otter dams"]
    assert offered(web.get(f"/review/?citation={team.pk}")) == ["Otter stones", "Otter dams"]


@pytest.mark.parametrize("route", ["citations/{id}/", "papers/{key}/citations/"])
def test_a_place_is_refused_until_the_changed_list_has_been_read(api, team, works, route):
    seen = api.get(f"/api/v1/citations/{team.pk}/").json()["candidates"]
    review.search(team, "heron", catalogues=False)
    assert "have changed" in post(api, team, "choose", 409, candidate=0)["detail"]
    by_key = post(api, team, "choose", candidate_key=seen[0]["key"])
    assert by_key["paper"]["title"] == "Otter stones"
    review.search(team, "dams", catalogues=False)
    post(api, team, "choose", 409, candidate=0)
    api.get("/api/v1/" + route.format(id=team.pk, key=team.citing.citekey))
    assert post(api, team, "choose", candidate=0)["paper"]["title"] == "Otter dams"
    post(api, team, "choose", 409, candidate_key="unknown")


def test_a_new_ranking_keeps_the_search_and_makes_places_stale(api, team, works):
    post(api, team, "search", q="heron")
    team.candidates = candidate_lists.with_ranked(team, [as_candidate(works[1])])
    team.save(update_fields=["candidates"])
    assert [one.title for one in candidate.of(team)] == ["Heron nests", "Otter dams"]
    post(api, team, "choose", 409, candidate=1)


def test_each_undo_returns_to_the_choice_before(api, team, works):
    steps = [("choose", {"paper": paper.citekey}) for paper in works[:2]]
    rows = []
    for route, body in [*steps, ("dismiss", {}), ("confirm", {}), ("reopen", {})]:
        rows.append(row(team))
        post(api, team, route, **body)
    assert Action.objects.first().label == "linking “A team” to “Otter stones” in “On otters”"
    for earlier in reversed(rows):
        assert undo(api).status_code == 200
        assert row(team) == earlier


def test_undo_is_refused_under_a_later_decision(api, team, works):
    for paper in works[:2]:
        post(api, team, "choose", paper=paper.citekey)
    refusal = undo(api, Action.objects.first())
    assert (refusal.status_code, row(team)["paper_id"]) == (409, works[1].pk)
    assert "settled again since, by owner" in refusal.json()["detail"]


def test_undo_is_refused_once_the_text_is_replaced(api, team):
    post(api, team, "dismiss")
    team.citing.documents.update(current=False)
    assert "read again" in undo(api).json()["detail"]


def test_reopening_an_open_citation_keeps_its_paper(api, team, works):
    linked = cite(team.citing, "did not", works[2])
    assert post(api, linked, "reopen")["paper"]["title"] == "Heron nests"
    assert not Action.objects.exists()


@pytest.mark.parametrize("chooses", [True, False])
def test_a_double_click_settles_once_and_leads_to_the_same_page(web, team, chooses):
    data = {"candidate": candidate.of(team)[0].key} if chooses else {"action": "dismiss"}
    first, second = (web.post(f"/review/citations/{team.pk}/", data) for _ in range(2))
    assert first.url == second.url
    assert (Action.objects.count(), review.decisions().count()) == (1, 1)
    page = web.get(second.url)
    assert page.context["citation"].text == "A group"
    assert {message.level_tag for message in page.context["messages"]} == {"success"}


def test_confirming_is_refused_if_the_paper_changed_meanwhile(web, team, works):
    linked = cite(team.citing, "did not", works[2])
    data = {"action": "confirm", "paper": works[0].citekey}
    assert "since you saw it" in web.post(f"/review/citations/{linked.pk}/", data, follow=True).text
    assert not row(linked)["settled_by"]


def test_the_undo_button_stays_within_the_essay(web, team):
    other = cite(make_text("On bees", "A lab saw it."), "A lab")
    web.post(f"/review/citations/{team.pk}/", {"action": "dismiss"})
    for query in (f"essay={other.citing.citekey}", f"citation={other.pk}&back=audit"):
        assert 'class="undo"' not in web.get(f"/review/?{query}").text
    web.post(f"/review/citations/{other.pk}/", {"action": "dismiss"})
    page = web.get(f"/review/?essay={team.citing.citekey}").text
    assert "Undo dismissing “A team” in “On otters”" in page
    web.post(re.search('class="undo" method="post" action="(.*?)"', page)[1])
    assert (row(team)["dismissed"], row(other)["dismissed"]) == (False, True)


ESSAY = """# Street trees cool cities

I argue that street trees cool cities and are worth their cost.

Street trees cool the pavement of cities in summer (Roy et al., 2020; Ito et al., 2019).
"""


@pytest.mark.parametrize("offline", [False, True])
def test_the_links_that_follow_a_citation_come_back(api, catalogue, works, settings, offline):
    settings.OFFLINE = offline
    essay = add_file("trees.md", ESSAY).paper
    api.post(f"/api/v1/papers/{essay.citekey}/draft/")
    run_jobs()
    api.post(f"/api/v1/suggestions/{Suggestion.objects.exclude(citations=[]).get().pk}/accept/")
    citation, standing = essay.citations.first(), Link.objects.active().values_list("pk", flat=True)
    assert (citation.state == "pending") == offline
    states = []
    for paper in works:
        states.append((row(citation), set(standing.all())))
        post(api, citation, "choose", paper=paper.citekey)
    assert Link.objects.active().filter(source_paper=works[2]).exists()
    for earlier in reversed(states):
        assert undo(api).status_code == 200
        assert (row(citation), set(standing.all())) == earlier
