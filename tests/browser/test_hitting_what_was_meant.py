import re

import pytest
from playwright.sync_api import expect

from claims.models import Claim, Link
from tests.browser.test_reader import SELECT
from tests.support.library import add_file, make_paper
from tests.support.written import record


def test_a_form_sent_again_while_the_first_is_on_its_way_makes_one(page):
    page.visit("/claims/new/")
    page.locator("[name=text]").fill("Otters plan.")
    ended = page.evaluate("""() => {
      const form = document.querySelector("main form");
      const options = { method: "POST", body: new FormData(form), redirect: "manual" };
      const send = () => fetch(form.action, options);
      return Promise.all([send(), send(), send()]).then((all) => all.map((one) => one.type));
    }""")
    assert ended == ["opaqueredirect"] * 3
    page.get_by_role("button", name="Make the claim").dblclick()
    expect(page.get_by_text("The claim is saved.")).to_have_count(1)
    assert page.url.endswith(f"/claims/{Claim.objects.get().pk}/")


def test_an_answer_and_its_objection_are_withdrawn_apart(page):
    made = record("c2 rebuts c1; c3 undercuts l1")
    page.visit(f"/claims/{made.claims[1].pk}/")
    page.get_by_role("button", name="Withdraw the answer").click()
    expect(page.locator(".remark")).to_have_count(0)
    assert list(Link.objects.active()) == [made.links[1]]
    page.get_by_role("button", name="Withdraw the objection").click()
    expect(page.get_by_text("Answer this objection")).to_have_count(0)
    assert not Link.objects.active().exists()


@pytest.mark.parametrize("of", ["claim", "link"])
def test_an_objection_is_answered_on_its_own_page(page, of):
    made = record("c2 rebuts c1")
    address = f"/claims/{made.claims[2].pk}/" if of == "claim" else f"/links/{made.links[1].pk}/"
    page.visit(address)
    page.get_by_text("Answer this objection").click()
    page.get_by_label("Your answer").fill("That was in captivity.")
    page.get_by_role("button", name="It doesn’t follow").click()
    expect(page.locator(".notice.success")).to_be_visible()
    assert page.url.endswith(address)
    assert made.links[1].links_in.get().source_claim.text == "That was in captivity."


def test_ticks_outlast_paging_and_filtering(page):
    for n in range(41):
        make_paper(f"Otters {n}", year=1950 + n)
    heron = make_paper("Herons", year=2020)
    page.visit("/papers/")
    page.get_by_role("checkbox").first.check()
    page.get_by_role("link", name="Next").click()
    page.get_by_role("checkbox").first.check()
    page.get_by_label("Words").fill("herons")
    page.get_by_role("button", name="Filter").click()
    page.get_by_label(f"Tick {heron.citekey}").check()
    expect(page.locator("#ticked-tally")).to_have_text("3 ticked, 2 not on this page")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export ticked").click()
    years = re.findall(r"year\s*=\s*\{?(\d+)", download.value.path().read_text())
    assert sorted(years) == ["1950", "1990", "2020"]
    page.go_back()
    expect(page.locator("#ticked-tally")).to_have_text("3 ticked, 1 not on this page")
    page.get_by_role("button", name="Untick all").click()
    page.visit("/papers/")
    expect(page.locator("input:checked")).to_have_count(0)


def test_cancel_in_the_reader_forgets_the_claim(page):
    essay = add_file("herons.txt", "Herons wait. They strike once.").paper
    page.visit(f"/read/{essay.citekey}/")
    page.evaluate(SELECT, ["Herons wait", "wait"])
    page.get_by_role("combobox").fill("A mistake.")
    page.get_by_role("button", name="Cancel").click()
    page.evaluate(SELECT, ["They", "once"])
    expect(page.get_by_role("combobox")).to_have_value("")
    page.keyboard.type("Quick.")
    page.get_by_role("button", name="Supports").click()
    expect(page.locator("#outcome")).to_contain_text("Recorded")
    assert Link.objects.get().target_claim.text == "Quick."


@pytest.mark.parametrize("close", [False, True])
def test_a_filter_keeps_the_found_claim_if_it_matches(page, close):
    made = record("c2 supports c1; c3 supports c2; c4 supports c3; c5 rebuts c1")
    page.visit(f"/debates/{made.debate.slug}/map/?find={made.claims[4].pk}")
    found = page.locator(".map-card", has_text="Claim 4.")
    if close:
        page.get_by_label("Close the panel").click()
        expect(page.locator("#map-panel")).to_be_hidden()
    for kind, count in [("supports", 1), ("rebuts", 0)]:
        page.get_by_label("Kind of link").select_option(kind)
        expect(page).to_have_url(re.compile(f"kind={kind}"))
        expect(found).to_have_count(count)
