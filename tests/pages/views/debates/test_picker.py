import pytest
from django.urls import reverse

from claims.models import Claim
from claims.services import withdrawal
from cruxmap.pages.forms.pickers import ClaimPickerForm, PaperPickerForm
from tests.support.library import make_claim, make_paper


def test_matches_show_their_status_closest_first_and_escaped(web, actor):
    make_claim("Naps of any length at all help <b>recall</b>.")
    make_claim("Naps help recall.")
    make_claim("Coffee helps recall.")
    withdrawal.withdraw(actor, make_claim("Naps harm recall."))
    html = web.get(reverse("claim-picker"), {"q": "rec NAP"}).text
    assert html.count('role="option"') == html.count("badge open") == 2
    assert html.index("Naps help") < html.index("Naps of any")
    assert "<b>" not in html


def test_a_paper_with_the_words_in_its_title_comes_first(web):
    make_paper("Rest and work", author="Al Abe", abstract="On naps.")
    make_paper("Naps at noon", author="Zoe Zed")
    html = web.get(reverse("paper-picker"), {"q": "naps"}).text
    assert html.index("Naps at noon") < html.index("Rest and work")


def test_a_claim_is_picked_or_found_by_its_words_or_made(actor):
    naps = make_claim("Naps help.")
    for data in ({"claim": naps.pk}, {"claim_text": "naps help"}):
        form = ClaimPickerForm(data)
        assert form.is_valid()
        assert form.chosen(actor) == naps
    form = ClaimPickerForm({"claim_text": "Naps harm."})
    assert form.is_valid()
    assert form.chosen(actor) == Claim.objects.get(text="Naps harm.")


@pytest.mark.parametrize(
    ("form", "data", "message"),
    [
        (ClaimPickerForm, {"claim_text": " "}, "Pick a claim"),
        (ClaimPickerForm, {"claim": "9" * 30}, "withdrawn"),
        (PaperPickerForm, {"paper_text": ""}, "Pick a paper"),
        (PaperPickerForm, {"paper_text": "naps"}, "Pick a paper"),
        (PaperPickerForm, {"paper_text": "coffee"}, "Add it first"),
    ],
)
def test_no_clear_choice_is_an_error(db, form, data, message):
    make_paper("Naps at noon")
    make_paper("Naps at dusk")
    assert message in form(data).errors.as_text()
