from playwright.sync_api import expect

from claims.models import Link
from tests.support.library import make_debate
from tests.support.suggestions import HABIT, SEEN, TOOLS, otters


def test_the_queue_by_keyboard(page):
    o = otters()
    (debate,) = make_debate("Do otters use tools?")

    def press(key, words, left):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator("#written mark")).to_have_text(words)
        expect(page.locator("#left")).to_have_text(f"{left} left")

    page.visit("/review/suggestions/")
    press("r", [SEEN], 2)
    press("u", [TOOLS], 4)
    for key in ("c", "p", "ArrowDown", "Escape", "e", "Control+a"):
        page.keyboard.press(key)
    # These letters are keys too, outside the box.
    page.keyboard.type("Otters are fair crafters.")
    press("Enter", [SEEN], 3)
    press("f", [SEEN], 3)
    press("a", [HABIT], 2)
    page.keyboard.press("/")
    page.keyboard.type("clever stones")
    expect(page.get_by_role("option", name=o.clever.text)).to_be_visible()
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    press("Enter", [HABIT], 1)
    press("a", [], "None")
    edited = debate.positions.get().claim
    assert edited.text == "Otters are fair crafters."
    assert [(k.source, k.kind, k.target, k.basis) for k in Link.objects.all()] == [
        (o.study, "supports", edited, "finding"),
        (o.study, "rebuts", o.clever, "finding"),
        (o.clever, "rebuts", edited, ""),
    ]
