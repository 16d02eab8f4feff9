from playwright.sync_api import expect

from tests.support.citations import cite, make_text
from tests.support.library import make_paper


def test_the_review_page_by_keyboard(page):
    essay = make_text("On otters", "A team saw it. So did Wet Paws. A group did not.")
    found, stub = make_paper("Sturdy river stones"), make_paper("Wet Paws")
    team = cite(essay, "A team", form="description")
    title = cite(essay, "Wet Paws", stub, state="unverified", form="title")
    group = cite(essay, "A group", form="description")

    def press(key, words, left):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator("#written mark")).to_have_text(words)
        expect(page.locator("#left")).to_have_text(f"{left} left")

    page.visit("/review/")
    press("j", ["Wet Paws"], 3)
    press("Enter", ["A group"], 2)
    press("d", ["A team"], 1)
    press("u", ["A group"], 2)
    press("ArrowLeft", ["A team"], 2)
    page.keyboard.press("/")
    # These letters are keys too, outside the search box.
    page.keyboard.type("sturdy")
    page.get_by_role("checkbox").evaluate("box => { box.checked = false; }")
    press("Enter", ["A team"], 2)
    press("1", ["A group"], 1)
    press("d", [], "None")
    for citation in (team, title, group):
        citation.refresh_from_db()
    assert (team.paper, title.settled_by, group.dismissed) == (found, "owner", True)
