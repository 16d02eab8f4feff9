import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption

from corpus.readers.pdf import read
from cruxcore.errors import Unreadable
from cruxcore.text.normalize import letters, storable
from tests.support.pdfs import draw_pdf, make_pdf, place_pdf

SOUND = make_pdf(["Tides rise.", "Tides fall."], title="On Tides")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: make_pdf(["Hidden."], password="brine"), "password"),
        (lambda: SOUND[: len(SOUND) // 2], "truncated"),
        (lambda: b"%PDF-1.4\nnothing\n%%EOF", "broken"),
        (lambda: make_pdf([""] * 2001), "2,001 pages"),
    ],
)
def test_an_unreadable_file_names_the_cause(make, cause):
    with pytest.raises(Unreadable, match=cause):
        read(make())


def test_a_file_that_only_restricts_copying_is_read():
    restricted = StandardEncryption("", ownerPassword="owner", canCopy=0)
    assert read(make_pdf(["Tides rise."], password=restricted)).text == "Tides rise."


def test_a_scan_is_kept_with_a_notice():
    reading = read(make_pdf(["", ""]))
    assert (reading.text, reading.pages, reading.title) == ("", (0, 0), None)
    assert "no text" in reading.notice


def test_pypdf_reads_what_pdfium_refuses():
    # PDFium looks for the header only in the first kilobyte.
    reading = read(b" " * 2000 + SOUND)
    assert reading.text[reading.pages[1] :] == "Tides fall."
    assert reading.title == "On Tides"
    assert "damaged" in reading.notice


def test_outline_and_links():
    def draw(canvas):
        canvas.drawString(72, 700, "Spring tides")
        canvas.bookmarkPage("spring")
        canvas.addOutlineEntry("Spring tides", "spring")
        canvas.setFont("Courier", 12)
        canvas.drawString(72, 686, "Read the tables first.")
        canvas.linkURL("https://example.org/tables", (136, 683, 181, 696))
        canvas.linkURL("javascript:void(0)", (72, 683, 101, 696))

    reading = read(draw_pdf(draw))
    assert [reading.text[start:end] for start, end, _ in reading.sections] == ["Spring tides"]
    assert [(reading.text[start:end], url) for start, end, url in reading.links] == [
        ("tables", "https://example.org/tables")
    ]


def test_threads_can_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, [SOUND] * 40)) == [read(SOUND)] * 40


_TEXT = st.text("abcXY1[]. -,´", min_size=1, max_size=40)
_PAGE = st.lists(st.tuples(st.sampled_from([72, 84, 320]), st.integers(20, 60), _TEXT), max_size=8)


@given(st.lists(_PAGE, min_size=1, max_size=3))
def test_offsets_are_true_for_any_layout(pages):
    reading = read(place_pdf(*([(x, 10 * y, text) for x, y, text in page] for page in pages)))
    assert len(reading.pages) == len(pages)
    assert reading.text == storable(reading.text).strip()
    for page, start, end in zip(pages, reading.pages, (*reading.pages[1:], None), strict=True):
        assert set(letters(reading.text[start:end])) <= set(letters("".join(t for *_, t in page)))


@given(st.integers(0, len(SOUND)), st.binary(max_size=20), st.integers(0, 200))
def test_a_damaged_file_is_read_or_refused(at, inserted, lost):
    try:
        reading = read(SOUND[:at] + inserted + SOUND[at + lost :])
    except Unreadable:
        return
    assert reading.text or reading.notice


def test_real_papers(shared):
    works = {
        work["arxiv_id"]: work for work in json.loads((shared / "papers/works.json").read_bytes())
    }
    for arxiv_id, references in [("1706.03762", 40), ("2110.09485", 26)]:
        reading = read((shared / f"papers/pdf/{arxiv_id}.pdf").read_bytes())
        assert letters(reading.title) == letters(works[arxiv_id]["title"])
        assert [work.value for work in reading.identifiers] == [arxiv_id]
        ends = [section.start for section in reading.sections[1:]] + [None]
        bodies = {
            reading.text[section.start : section.end]: reading.text[section.end : end]
            for section, end in zip(reading.sections, ends, strict=True)
        }
        assert len(bodies["References"].strip().split("\n\n")) == references
