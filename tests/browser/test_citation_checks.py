from playwright.sync_api import expect

from tests.support.cited import RESULT, hedges


def test_one_key_makes_a_passage_the_finding(page):
    case = hedges()
    page.visit(f"/claims/{case.claim.pk}/")
    page.get_by_role("link", name="Check it").click()
    page.wait_for_url("**/check/**")
    page.keyboard.press("1")
    expect(page.locator(".standing")).to_contain_text("Supported")
    expect(page.locator(".entries").first).to_contain_text(RESULT)
