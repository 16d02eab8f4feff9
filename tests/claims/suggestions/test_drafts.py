import pytest
from django.urls import reverse

from cruxmap.claims.models import Claim, Suggestion
from cruxmap.corpus.citations import review
from cruxmap.papers import editing
from tests.support.library import add_file, make_paper, run_jobs

pytestmark = pytest.mark.django_db

ESSAY = """# On shade

Street trees cool the pavement in summer (arXiv:2101.00001).

Critics say that trees cost more than they save. But shaded roads can last twice as long.
"""
ABSTRACT = "Cities grow hotter every year. We show that shade lowers the heat of streets."


def test_a_new_essay_is_drafted_once(api, catalogue):
    cited = make_paper("Shade in cities", arxiv="2101.00001")
    paper = add_file("shade.md", ESSAY).paper
    claims = Suggestion.objects.filter(kind=Suggestion.CLAIM).order_by("start")
    expected = [
        ("Street trees cool the pavement in summer.", "author", cited.pk),
        ("Trees cost more than they save.", "other", None),
        ("Shaded roads can last twice as long.", "author", None),
    ]
    assert list(claims.values_list("text", "speaker", "cites")) == expected
    link = Suggestion.objects.get(kind="rebuts")
    assert (link.source_suggestion, link.target_suggestion) == (claims[2], claims[1])
    assert not Claim.objects.exists()

    claims.update(cites=None)
    assert api.post(f"/api/v1/papers/{paper.citekey}/draft/").status_code == 202
    run_jobs()
    assert list(claims.values_list("text", "speaker", "cites")) == expected
    assert Suggestion.objects.count() == 4


def test_a_waiting_draft_follows_its_citation(actor, catalogue):
    first, second = make_paper("Shade in cities"), make_paper("Trees in towns")
    essay = add_file("a.txt", "Street trees cool the pavement in summer (Roy et al., 2020).").paper
    citation, draft = essay.citations.get(), Suggestion.objects.values_list("cites", flat=True)
    for paper in (first, second):
        review.choose(actor, citation, paper)
        assert draft.get() == paper.pk
    review.dismiss(actor, citation)
    assert draft.get() is None


def test_one_mark_may_cite_a_known_work_and_an_unknown_one(settings):
    settings.LIBRARY_ONLY = True
    known = make_paper("Shade in cities", arxiv="2101.00001")
    listed = "[1] A. Roy. Shade in cities. arXiv:2101.00001\n\n[2] B. Lee. Old roads. Tidal, 1999."
    text = f"Street trees cool the pavement in summer [1, 2].\n\nReferences\n\n{listed}"
    add_file("a.txt", text)
    assert Suggestion.objects.get().cites == known


def test_a_sentence_too_long_for_a_claim_costs_no_other():
    add_file("long.md", f"Trees can cool {'very' * 2000} many streets. Shade can save old roads.")
    assert [s.text for s in Suggestion.objects.all()] == ["Shade can save old roads."]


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
