from playwright.sync_api import expect

from claims.services import tagging
from tests.support.library import OWNER, make_claim, make_paper


def test_a_claim_is_picked_by_keyboard_then_withdrawn_and_brought_back(page):
    claim, objection = make_claim("Naps help."), make_claim("Nappers wake up groggy and slow.")
    make_claim("Nappers snore.")
    tagging.tag(OWNER, make_paper("Sleep inertia"), "supports", objection)
    page.visit(f"/claims/{claim.pk}/")
    picker, standing = page.get_by_label("A claim that bears on"), page.locator(".standing")
    picker.press_sequentially("napp")
    expect(page.get_by_role("option")).to_contain_text(["Open", "Supported"])
    picker.press("Escape")
    expect(picker).to_have_attribute("aria-expanded", "false")
    picker.press("ArrowDown")
    expect(picker).to_have_attribute("aria-expanded", "true")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(picker).to_have_value(objection.text)
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(standing).to_contain_text("Opposed")

    page.locator(".entries").get_by_role("button", name="Withdraw").click()
    expect(standing).to_contain_text("Open")
    page.get_by_role("button", name="Undo").click()
    expect(standing).to_contain_text("Opposed")


def test_add_evidence_opens_the_forms_for_a_claim_and_for_a_paper(page):
    claim = make_claim("Naps help.")
    tagging.tag(OWNER, make_paper("Sleep inertia"), "rebuts", claim)
    page.visit(f"/claims/{claim.pk}/")
    expect(page.get_by_label("A paper that bears on").first).to_be_hidden()
    page.get_by_role("link", name="Add evidence").click()
    for source in ("A claim", "A paper"):
        expect(page.get_by_role("combobox", name=f"{source} that bears on")).to_be_visible()


def test_typing_over_a_picked_claim_makes_a_new_one(page):
    claim = make_claim("Naps help.")
    make_claim("Nappers snore.")
    page.visit(f"/claims/{claim.pk}/")
    picker = page.get_by_label("A claim that bears on")
    picker.fill("snore")
    page.get_by_role("option").click()
    picker.fill("Sleepers recall more.")
    page.get_by_role("button", name="Supports").first.click()
    expect(page.get_by_role("link", name="Sleepers recall more.")).to_be_visible()


def test_the_picker_works_when_htmx_inserts_it(page):
    claim = make_claim("Naps help.")
    page.visit("/")
    page.evaluate(
        "address => htmx.ajax('GET', address, {target: 'main', select: '#add form:first-child'})",
        f"/claims/{claim.pk}/",
    )
    page.wait_for_selector("search-picker:defined")
    page.get_by_role("combobox").fill("naps")
    page.get_by_role("option").click()
    expect(page.locator("[name=claim]")).to_have_value(str(claim.pk))
