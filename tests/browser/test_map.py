import pytest
from playwright.sync_api import expect

from cruxmap.claims.services import links
from tests.support.library import OWNER, make_claim, make_debate


@pytest.fixture
def bees(page):
    """One position with a reason, behind which are seven more, and an objection."""
    debate, position = make_debate("Do bees count?", "Bees count small numbers")
    reason = make_claim("They choose the card with four dots " + "W" * 40)
    links.connect(OWNER, reason, "supports", position.claim)
    links.connect(OWNER, make_claim("蜜蜂只是比较面积。" * 6), "rebuts", position.claim)
    for n in range(7):
        links.connect(OWNER, make_claim(f"Trial {n} found it"), "supports", reason)
    page.emulate_media(reduced_motion="reduce")
    page.visit(f"/debates/{debate.slug}/map/")
    return page


def middle(page):
    return page.locator(".middle .sheet").bounding_box()


def in_sight(page, locator):
    box, stage = locator.bounding_box(), page.locator("#map-stage").bounding_box()
    return all(
        stage[at] <= box[at] and box[at] + box[size] <= stage[at] + stage[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_unfolding_focusing_and_going_back(bees):
    cards = bees.locator(".map-card")
    bees.keyboard.press("-")
    bees.keyboard.press("-")
    bees.keyboard.press("ArrowLeft")
    reason = cards.filter(has_text="They choose")
    before = reason.locator(".sheet").bounding_box()
    bees.get_by_role("link", name="7 more").click()
    expect(cards).to_have_count(8)
    assert reason.locator(".sheet").bounding_box() == pytest.approx(before, abs=1)
    bees.reload()
    assert reason.locator(".sheet").bounding_box() == pytest.approx(before, abs=1)
    reason.get_by_role("link", name="Focus").click()
    expect(bees.locator(".middle")).to_contain_text("They choose")
    bees.go_back()
    expect(cards).to_have_count(8)
    assert reason.locator(".sheet").bounding_box() == pytest.approx(before, abs=1)
    reason.get_by_role("link", name="Fold").click()
    expect(cards).to_have_count(3)
    reason.locator(".face").click()
    expect(bees.locator("h1")).to_contain_text("They choose")


def test_mouse_wheel_buttons_and_pinch(bees):
    start, address = middle(bees), bees.url
    bees.mouse.move(start["x"] + 30, start["y"] + 20)
    bees.mouse.down()
    bees.mouse.move(start["x"] + 130, start["y"] + 20, steps=4)
    bees.mouse.up()
    assert (middle(bees)["x"], bees.url) == (pytest.approx(start["x"] + 100, abs=1), address)
    still = bees.locator("#map").get_attribute("style")
    bees.mouse.wheel(0, 50)
    expect(bees.locator("#map")).not_to_have_attribute("style", still)
    assert middle(bees)["y"] == pytest.approx(start["y"] - 50, abs=1)
    bees.get_by_role("button", name="Zoom in").click()
    assert middle(bees)["width"] == pytest.approx(start["width"] * 1.25, abs=1)
    bees.get_by_role("button", name="Fit").click()
    assert middle(bees) == pytest.approx(start, abs=1)

    touch = bees.context.new_cdp_session(bees)
    for kind, spread in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100)):
        points = [{"x": 600 + side * spread, "y": 250} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert middle(bees)["width"] == pytest.approx(start["width"] * 2, abs=2)


def test_on_a_phone_the_text_is_readable_and_the_keyboard_brings_cards_into_view(bees):
    bees.set_viewport_size({"width": 390, "height": 800})
    bees.goto(bees.url + "?show=")
    assert in_sight(bees, bees.locator(".middle"))
    lines = bees.locator(".words").evaluate_all(
        """lines => lines.map(line => [
            line.getScreenCTM().a * parseFloat(getComputedStyle(line).fontSize),
            line.parentNode.querySelector('.sheet').getBBox().width - line.getBBox().width,
        ])"""
    )
    assert all(size > 12.99 and spare > 20 for size, spare in lines)
    bees.locator("#map-stage").focus()
    for _ in range(bees.locator("#map a").count()):
        bees.keyboard.press("Tab")
        assert in_sight(bees, bees.locator("#map a:focus"))


def test_a_server_that_does_not_answer_leaves_the_map_and_says_so(bees):
    bees.route("**/*show=*", lambda route: route.abort())
    bees.get_by_role("link", name="7 more").click()
    expect(bees.locator("#map-notices")).to_contain_text("did not answer")
    expect(bees.locator(".map-card")).to_have_count(3)
