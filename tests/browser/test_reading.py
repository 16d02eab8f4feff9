from playwright.sync_api import expect

from claims.models import Link
from claims.services import tagging
from tests.support.library import OWNER, add_file, make_claim, make_paper
from tests.support.marked_pdfs import highlighted
from tests.support.pdfs import make_pdf


def test_a_highlight_is_tagged_and_opens_on_its_printed_page(page):
    pdf = make_pdf(["Voles dig at dusk.", "Each otter kept one stone. None shared."])
    paper = add_file("otters.pdf", highlighted(pdf, "kept one stone.", "Why?", page=1)).paper
    make_claim("Otters keep their stones.")
    page.visit(f"/papers/{paper.citekey}/")
    page.get_by_role("link", name="Tag it").click()
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("A stone is something an otter keeps")
    page.get_by_role("option").click()
    page.get_by_role("button", name="Supports").click()
    expect(page.locator("#outcome")).to_contain_text("Otters keep their stones.")
    assert Link.objects.get().passages.get().comment == "Why?"

    page.visit(f"/papers/{paper.citekey}/")
    page.locator("#links blockquote a").click()
    expect(page.locator(".sheet .box")).to_be_in_viewport()
    expect(page.locator(".sheet img")).to_have_js_property("naturalWidth", 1600)
    expect(page.locator(".tags")).to_contain_text("Otters keep their stones.")
    page.get_by_role("link", name="Read it in the clean text").click()
    expect(page.locator("mark.sought")).to_have_text("kept one stone.")
    page.get_by_role("link", name="p. 1 as printed").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".wording")).to_contain_text("None shared.")


def test_a_citation_shows_its_preview_on_hover_focus_and_tap(page):
    study = make_paper("Stones of otters", arxiv="2101.00001", abstract="We weighed them.")
    tagging.tag(OWNER, study, "supports", make_claim("Otters keep stones."))
    essay = add_file("essay.txt", "On otters\n\nThey keep stones (arXiv:2101.00001).").paper
    page.visit(f"/read/{essay.citekey}/")
    link, card = page.locator("a.cite"), page.locator("#preview")

    def tap():
        link.dispatch_event("pointerdown", {"pointerType": "touch"})
        link.dispatch_event("click")

    for show in (link.hover, link.focus, tap):
        show()
        expect(card).to_be_visible()
        expect(card).to_contain_text("We weighed them.")
        expect(card).to_contain_text("Otters keep stones.")
        page.keyboard.press("Escape")
        expect(card).to_be_hidden()


def test_a_duplicate_is_shown_then_merged_and_parted(page):
    make_claim("Naps help recall.")
    page.visit("/claims/new/")
    page.get_by_label("Claim", exact=True).fill("Recall is helped by napping.")
    expect(page.locator("#similar")).to_contain_text("Naps help recall.")
    page.get_by_role("button", name="Make the claim").click()
    page.get_by_role("link", name="Merge with a duplicate").click()
    page.get_by_role("button", name="this wording").click()
    expect(page.locator("h1")).to_have_text("Naps help recall.")
    page.get_by_role("button", name="Undo merging").click()
    expect(page.locator("h1")).to_have_text("Recall is helped by napping.")
