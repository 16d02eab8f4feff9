from playwright.sync_api import expect

from claims.services import links
from tests.support.library import OWNER, make_claim, make_debate, make_paper
from tests.support.sites import publish


def test_a_site_is_read_from_a_folder_with_no_server(tab, transactional_db, tmp_path):
    debate, position = make_debate("Does sleep help?", "It helps.")
    reason, deeper = make_claim("Recall improves."), make_claim("Lists stick.")
    links.connect(OWNER, reason, "supports", position.claim)
    links.connect(OWNER, deeper, "supports", reason)
    links.connect(OWNER, make_paper("A night of word lists"), "supports", deeper)
    publish(debate, folder := tmp_path / "my site")
    failed = []
    tab.on("requestfailed", lambda request: failed.append((request.failure, request.url)))

    tab.goto((folder / "index.html").as_uri())
    tab.locator(".tabs").get_by_role("link", name="Map").click()
    expect(tab.get_by_role("button", name="Zoom in")).to_be_visible()
    card = tab.locator(".map-card", has_text="Recall improves.")
    opening = card.bounding_box()
    tab.get_by_role("button", name="Zoom out").click()
    small = card.bounding_box()
    assert small["width"] < opening["width"]
    tab.mouse.move(small["x"] + 20, small["y"] + 10)
    tab.mouse.down()
    tab.mouse.move(small["x"] + 120, small["y"] + 10, steps=3)
    tab.mouse.up()
    moved = card.bounding_box()
    assert moved["x"] > small["x"] + 90

    card.get_by_role("link", name="1 more reason").click()
    expect(tab.locator(".map-card.middle")).to_contain_text("Recall improves.")
    tab.go_back()
    assert abs(card.bounding_box()["x"] - moved["x"]) < 1
    tab.go_forward()
    tab.locator(".face", has_text="Lists stick.").click()
    expect(tab.locator("h1")).to_have_text("Lists stick.")
    tab.get_by_role("link", name="Bibliography").click()
    tab.get_by_role("link", name="A night of word lists").click()
    expect(tab.locator(".bearing")).to_contain_text("Lists stick.")
    # Leaving a page aborts what it was still loading.
    assert not [url for failure, url in failed if failure != "net::ERR_ABORTED"]
