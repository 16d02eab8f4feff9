from playwright.sync_api import expect

from tests.support.cited import hedges


def test_it_opens_on_the_debates_claims_and_gives_way(page):
    case = hedges()
    page.visit(f"/links/{case.link.pk}/")
    picker, options = page.get_by_label("An objection to the step"), page.get_by_role("option")
    for leave in (
        lambda: picker.press("Escape"),
        lambda: picker.press("Tab"),
        page.get_by_role("heading", level=1).click,
    ):
        picker.click()
        expect(options).to_contain_text([case.position.claim.text, case.claim.text])
        expect(page.get_by_role("group", name=case.debate.question)).to_be_visible()
        leave()
        expect(options).to_have_count(0)
        expect(picker).to_have_value("")


def test_a_passage_is_tagged_in_the_reader_with_nothing_typed(page):
    case = hedges()
    page.visit(f"/read/{case.study.citekey}/")
    paragraph = page.locator("#text [data-start]", has_text="We found")
    paragraph.press("Enter")
    expect(page.get_by_role("option")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(page.locator("#tagger")).to_be_hidden()
    paragraph.press("Enter")
    page.get_by_role("option", name=case.claim.text).click()
    page.get_by_role("button", name="Supports").click()
    expect(page.locator("#result")).to_contain_text("Supported")
