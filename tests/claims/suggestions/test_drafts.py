import pytest
from django.urls import reverse

from claims.models import Claim, Suggestion
from corpus.citations import review
from corpus.signals import citations_changed
from papers.services import editing
from tests.support.drafts import naps
from tests.support.library import add_file, make_paper, run_jobs

pytestmark = pytest.mark.django_db

ESSAY = """# Street trees cool cities

I argue that street trees cool cities and are worth their cost.

Street trees cool the pavement of cities in summer {}.
"""
CLAIM = "Street trees cool the pavement of cities in summer."
ABSTRACT = "Cities grow hotter every year. We show that shade lowers the heat of streets."


def drafted(api, citation):
    paper = add_file("shade.md", ESSAY.format(citation)).paper
    assert not Suggestion.objects.exists()
    for _ in range(2):
        assert api.post(f"/api/v1/papers/{paper.citekey}/draft/").status_code == 202
        run_jobs()
    return paper, Suggestion.objects.get(text=CLAIM)


def test_an_essay_is_drafted_into_the_queue_once_and_only_when_asked(api, catalogue):
    cited = make_paper("Shade in cities", arxiv="2101.00001")
    _, claim = drafted(api, "(arXiv:2101.00001)")
    assert claim.cites == cited
    assert Suggestion.objects.get(kind="supports").source_suggestion == claim
    assert api.get("/api/v1/suggestions/").json()["count"] == Suggestion.objects.count() == 3
    assert not Claim.objects.exists()


def test_a_waiting_suggestion_follows_its_citation(api, actor, catalogue):
    first, second = make_paper("Shade in cities"), make_paper("Trees in towns")
    essay, claim = drafted(api, "(Roy et al., 2020)")
    citation = essay.citations.get()
    cites = Suggestion.objects.filter(pk=claim.pk).values_list("cites", flat=True)
    for paper in (first, second):
        review.choose(actor, citation, paper)
        assert cites.get() == paper.pk
    review.dismiss(actor, citation)
    assert cites.get() is None


@pytest.mark.parametrize(("uncited", "linked"), [(False, 2), (True, 0)])
def test_accepting_links_every_cited_paper_or_none(api, catalogue, uncited, linked):
    for number in (1, 2):
        make_paper(f"Shade {number}", arxiv=f"2101.0000{number}")
    essay, claim = drafted(api, "(arXiv:2101.00001, arXiv:2101.00002)")
    api.post(f"/api/v1/suggestions/{claim.pk}/accept/", {"uncited": uncited})
    citations_changed.send(None, citing=essay)
    assert Claim.objects.get().links_in.count() == linked


def test_a_debates_draft_is_not_decided_in_the_queue(api):
    it = naps()
    refused = api.post(f"/api/v1/suggestions/{Suggestion.objects.first().pk}/accept/")
    assert (refused.status_code, it.debate.slug in refused.text) == (409, True)


def test_a_research_paper_is_drafted_from_its_page(web):
    paper = make_paper("Shade in cities", abstract=ABSTRACT)
    run_jobs()
    assert not Suggestion.objects.exists()
    address = reverse("paper-draft", args=[paper.citekey])
    assert address in web.get(reverse("paper", args=[paper.citekey])).text
    assert web.post(address).url == f"{reverse('suggestions')}?paper={paper.citekey}"
    run_jobs()
    assert Suggestion.objects.get().text == "Shade lowers the heat of streets."


@pytest.mark.parametrize("cause", ["no text or abstract", "is withdrawn"])
def test_what_cannot_be_drafted_says_why(web, api, actor, cause):
    paper = make_paper("Shade in cities")
    if cause == "is withdrawn":
        editing.withdraw(actor, paper, "")
    assert cause in web.post(reverse("paper-draft", args=[paper.citekey]), follow=True).text
    response = api.post(f"/api/v1/papers/{paper.citekey}/draft/")
    assert response.status_code == 400
    assert cause in response.text
