import pytest

from corpus.models import Citation
from cruxmap.pages.views.citations.surroundings import around
from tests.support.citations import cite, make_text
from tests.support.library import make_paper


@pytest.fixture
def queue(db):
    essay = make_text("On otters", "A team in Oslo saw it. A group in Lima did not.")
    return [cite(essay, words, form="description") for words in ("A team", "A group")]


def _post(web, citation, query="", route="", **data):
    return web.post(f"/review/citations/{citation.pk}/{route}{query}", data, follow=True)


def test_the_queue_narrows_to_one_essay(web, queue):
    other = cite(make_text("On bees", "A lab saw it."), "A lab")
    assert web.get("/review/").context["left"] == 3
    context = web.get(f"/review/?essay={other.citing.citekey}").context
    assert (context["left"], context["citation"]) == (1, other)
    assert sorted(count for *_, count in context["essays"]) == [1, 2]
    done = _post(web, other, f"?essay={other.citing.citekey}", action="dismiss")
    assert "Every citation of “On bees” is settled" in done.text


def test_a_linked_citation_is_corrected_from_the_audit(web, queue):
    wrong, right = make_paper("Beaver dams"), make_paper("Otter stones")
    linked = cite(queue[0].citing, "Lima", wrong)
    [key] = _post(web, linked, route="search/", q="otter stones").context["candidates"]
    response = _post(web, linked, "?back=audit", candidate=key)
    assert response.redirect_chain == [(f"/audit/{linked.citing.citekey}/", 302)]
    assert Citation.objects.get(pk=linked.pk).paper == right


@pytest.mark.parametrize("data", [{"candidate": "stale"}, {"action": "confirm"}, {}])
def test_a_refused_choice_says_why_and_settles_nothing(web, queue, data):
    response = _post(web, queue[1], **data)
    assert [message.level_tag for message in response.context["messages"]] == ["error"]
    assert (response.context["citation"], response.context["left"]) == (queue[1], 2)


def test_a_catalogue_that_is_down_keeps_the_search(web, queue, settings):
    settings.OFFLINE = True
    text = _post(web, queue[0], route="search/", q="river stones", catalogues="on").text
    assert 'class="notice error"' in text
    assert 'value="river stones"' in text


@pytest.mark.parametrize("query", ["citation=x", "citation=" + "9" * 5000, "essay=none"])
def test_unknown_addresses(web, query):
    assert web.get(f"/review/?{query}").status_code == 404


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("One.\n\nSee X here.\n\nTwo.", "See ", " here."),
        ("otter " * 100 + "X" + " otter" * 100, "… " + "otter " * 66, " otter" * 66 + " …"),
    ],
)
def test_surroundings(text, before, after):
    assert around(text, text.index("X"), text.index("X") + 1) == (before, "X", after)


def test_the_linked_paper_is_not_offered_again(web, queue):
    linked = cite(queue[0].citing, "Lima", make_paper("Otter stones"))
    make_paper("Otter dams")
    offered = _post(web, linked, route="search/", q="otter").context["candidates"]
    assert [work.title for work in offered.values()] == ["Otter dams"]
