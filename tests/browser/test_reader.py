from playwright.sync_api import expect

from claims.models import Attribution, Link
from claims.services import tagging
from corpus.services import passages
from tests.support.library import OWNER, add_file, make_claim, status
from tests.support.pdfs import make_pdf

SELECT = """([first, last]) => {
  const find = (words) => {
    const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(words));
    return [walker.currentNode, walker.currentNode.data.indexOf(words)];
  };
  const [end, at] = find(last);
  getSelection().setBaseAndExtent(...find(first), end, at + last.length);
}"""


def tag(page, claim, button):
    page.get_by_role("combobox").fill(claim)
    page.get_by_role("button", name=button).click()
    expect(page.locator("#outcome")).to_contain_text("Recorded")


def test_offsets_hold_across_paragraphs_marks_notes_and_astral_characters(page):
    wanted = "begins 𝒳 here & <goes> on.\n\nA marked 🦦 bit, then the finish"
    essay = add_file("otters.txt", f"First 🦦🦦 it {wanted} line.").paper
    marked = passages.quote(OWNER, essay, "marked")
    tagging.tag(OWNER, essay, "supports", make_claim("Earlier."), passage=marked)
    page.visit(f"/read/{essay.citekey}/")
    page.evaluate(SELECT, ["begins", "finish"])
    tag(page, "Otters finish.", "Asserts")
    assert Attribution.objects.get(link=None).passage.quote == wanted


def test_tagging_across_pages_keeps_the_place_and_can_be_undone(page):
    filler = "\n\n".join(f"Trial {n} went as the others did." for n in range(20))
    pdf = make_pdf([f"{filler}\n\nNo otter chose the", f"heavier stone at all.\n\n{filler}"])
    paper, claim = add_file("trials.pdf", pdf).paper, make_claim("Otters weigh stones.")
    page.visit(f"/read/{paper.citekey}/#page-2")
    page.evaluate(SELECT, ["No otter", "heavier stone"])
    place = page.evaluate("scrollY")
    tag(page, claim.text, "Rebuts")
    assert Link.objects.get().passages.get().quote.split() == [
        *("No", "otter", "chose", "the", "heavier", "stone")
    ]
    expect(page.locator(".notes .badge")).to_have_text("Opposed")
    assert page.evaluate("scrollY") == place > 0
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("mark")).to_have_count(0)
    assert status(claim) == "open"


def test_the_keyboard_alone_tags_twice(page):
    essay = add_file("herons.txt", "Herons 🐟 wait. They strike once. They rarely miss.").paper
    page.visit(f"/read/{essay.citekey}/")
    page.locator("#text p").focus()
    for claim, keys in [("Quick.", ["ArrowRight"] * 2 + ["Shift+ArrowRight"]), ("Whole.", [])]:
        for key in [*keys, "Enter"]:
            page.keyboard.press(key)
        page.keyboard.type(claim)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.locator("#outcome")).to_contain_text(claim)
        page.keyboard.press("Escape")
    assert [link.passages.get().quote for link in Link.objects.all()] == [
        "They strike once. They rarely miss.",
        "Herons 🐟 wait. They strike once. They rarely miss.",
    ]


def test_typing_after_a_selection_names_the_claim_and_copying_keeps_the_selection(page):
    essay = add_file("herons.txt", "Herons wait. They strike once.").paper
    page.visit(f"/read/{essay.citekey}/")
    page.evaluate(SELECT, ["They", "once."])
    expect(page.get_by_role("combobox")).to_be_visible()
    page.keyboard.press("Control+c")
    assert page.evaluate("String(getSelection())") == "They strike once."
    page.keyboard.type("Herons are quick.")
    expect(page.get_by_role("combobox")).to_have_value("Herons are quick.")
    page.get_by_role("button", name="Supports").click()
    expect(page.locator("#outcome")).to_contain_text("Recorded")
    assert Link.objects.get().passages.get().quote == "They strike once."


def test_a_refusal_keeps_the_typed_claim(page):
    essay = add_file("long.txt", "Herons wait and wait. " * 300).paper
    page.visit(f"/read/{essay.citekey}/")
    page.locator("#text p").click(click_count=3, position={"x": 20, "y": 10})
    page.get_by_role("combobox").fill("Herons are patient.")
    page.get_by_role("button", name="Supports").click()
    expect(page.get_by_role("alert")).to_contain_text("at most 5,000")
    expect(page.get_by_role("combobox")).to_have_value("Herons are patient.")
