"""The whole job, through a real `cruxmap serve` and its job runner."""

from playwright.sync_api import expect

from tests.support.installation import eventually
from tests.support.pdfs import make_pdf

FINDING = "Deafened owls caught as many mice as the others."
ANSWER = "Owls hunt by ear."


def test_from_an_essay_to_the_bibliography_of_one_side(installation, catalogue, tab):
    catalogue.add_preprint("2101.00001", "Listening owls", ["Mia Roy"], abstract="They listen.")
    catalogue.add_preprint("2102.00002", "Watching owls", ["Ken Ito"], pdf=make_pdf([FINDING]))
    installation.run("add", "2101.00001")
    _, base, link = installation.serve()
    call = installation.api(base)
    claim = call("claims/", "POST", json={"text": ANSWER}).json()["id"]
    slug = call("debates/", "POST", json={"question": "How do owls hunt?"}).json()["slug"]
    call("positions/", "POST", json={"debate": slug, "claim": claim}).raise_for_status()
    support = {"kind": "supports", "source_paper": "roy2021listening", "target_claim": claim}
    call("links/", "POST", json=support).raise_for_status()
    badge = tab.locator(f'.map-card[data-claim="{claim}"] .badge')
    tab.goto(link)
    tab.goto(f"{base}/debates/{slug}/map/")
    expect(badge).to_contain_text("Supported")

    essay = installation.write("owls.txt", "Some doubt that it is the ears (arXiv:2102.00002).")
    tab.get_by_role("link", name="Add", exact=True).click()
    tab.locator("input[type=file]").set_input_files(installation.folder / essay)
    tab.locator("form:has(input[type=file]) button.primary").click()
    expect(tab.get_by_role("link", name="Watching owls")).to_be_visible(timeout=90_000)
    eventually(lambda: call("papers/ito2021watching/").json()["has_full_text"])

    tab.goto(f"{base}/read/ito2021watching/")
    box = tab.get_by_text(FINDING).bounding_box()
    middle = box["y"] + box["height"] / 2
    tab.mouse.move(box["x"] + 1, middle)
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] - 1, middle, steps=5)
    tab.mouse.up()
    tab.get_by_role("combobox").fill("hunt by")
    tab.get_by_role("option", name=ANSWER).click()
    tab.get_by_role("button", name="Rebuts").click()
    expect(tab.locator("#outcome")).to_contain_text("Contested")

    tab.goto(f"{base}/claims/{claim}/")
    expect(tab.locator("blockquote")).to_contain_text(FINDING)
    tab.goto(f"{base}/debates/{slug}/map/")
    expect(badge).to_contain_text("Contested")

    tab.get_by_role("link", name="Papers by position").click()
    expect(tab.locator("#against")).to_contain_text("Watching owls")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download BibTeX (against)").click()
    bibtex = download.value.path().read_text()
    assert "ito2021watching" in bibtex
    assert "2102.00002" in bibtex
    assert "roy2021listening" not in bibtex
