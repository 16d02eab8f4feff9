from playwright.sync_api import expect

from tests.support.library import run_jobs

DROP = """(name) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(["Otters keep a favourite stone."], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_dropped_files_join_chosen_ones_and_progress_shows_itself(page):
    page.visit("/add/")
    page.set_input_files("#files", {"name": "empty.txt", "mimeType": "text/plain", "buffer": b""})
    page.evaluate(DROP, "otter-habits.txt")
    expect(page.locator("#chosen li")).to_have_text(["empty.txt", "otter-habits.txt"])
    page.get_by_role("button", name="Add to the library").click()
    expect(page.locator("#progress")).to_contain_text("0 of 2 steps")
    page.get_by_role("textbox").fill("Half typed")
    run_jobs()
    expect(page.get_by_role("link", name="Otter habits", exact=True)).to_be_visible()
    expect(page.locator("#progress")).to_contain_text("the file is empty")
    expect(page.get_by_role("textbox")).to_have_value("Half typed")
