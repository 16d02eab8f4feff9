"""The manual names what the product has, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from cruxmap.cli.arguments import parser

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SETTINGS = (ROOT / "docs" / "configuration.md").read_text("utf-8")


def prose(page):
    return re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", prose(PAGES[0])))
    assert listed == {page.name for page in PAGES[1:]}


def test_every_variable_is_explained():
    readers = [ROOT / "cruxmap/settings.py", ROOT / "cruxcore/environment.py"]
    source = "".join(path.read_text("utf-8") for path in readers)
    read = set(re.findall(r'(?:environment\.\w+|\btext)\("([A-Z_]+)"', source))
    assert "OFFLINE" in read
    assert read <= set(re.findall(r"CRUXMAP_(\w+)", SETTINGS))


def test_every_command_is_explained():
    commands = set(re.findall(r"(?m)^    ([a-z-]+)", parser().format_help()))
    assert "serve" in commands
    assert commands <= set(re.findall(r"`([a-z-]+)", SETTINGS))
