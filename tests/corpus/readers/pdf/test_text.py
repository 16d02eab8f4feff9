import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject

from corpus.readers.pdf import read
from tests.support.pdfs import column, make_pdf, place_pdf

HEAD = 12, "Helvetica-Bold"


def paragraphs(*pages):
    return read(place_pdf(*pages)).text.replace("\n\n", "¶").replace("\n", " ").split("¶")


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("an IL-\n6 experi-\nment", "an IL-6 experiment"),
        ("in-context and not in-\ncontext", "in-context and not in-context"),
        ("a data set is a dataset or data-\nset", "a data set is a dataset or dataset"),
        ("long and term give long-\nterm", "long and term give long-term"),
        ("some of it is non-\nEnglish", "some of it is non-English"),
        ("we ran both pre-\nand post-tests", "we ran both pre- and post-tests"),
        ("https://example.org/tide-\ntables", "https://example.org/tide-tables"),
        ("see 10.5555/sea-\nlevel.12", "see 10.5555/sea-level.12"),
    ],
)
def test_line_end_hyphens(printed, expected):
    assert paragraphs(column(printed)) == [expected]


@pytest.mark.parametrize(
    ("target", "expected"),
    [("0000", "e\ufffdect"), ("FB00", "effect"), ("000B", "e\ufffdect"), ("D835DC00", "e𝐀ect")],
)
def test_a_glyph_is_read_as_its_font_maps_it(target, expected):
    writer = PdfWriter(clone_from=io.BytesIO(make_pdf(["One e#ect here.\n\nAnother line."])))
    cmap = DecodedStreamObject()
    cmap.set_data(f"begincmap 1 beginbfchar <23> <{target}> endbfchar endcmap".encode())
    writer.pages[0]["/Resources"]["/Font"]["/F1"][NameObject("/ToUnicode")] = writer._add_object(
        cmap
    )
    writer.add_metadata({"/Title": "alpha\0beta"})
    writer.write(file := io.BytesIO())
    reading = read(file.getvalue())
    assert reading.text == f"One {expected} here.\n\nAnother line."
    assert "\0" not in (reading.title or "")


def test_a_detached_accent_goes_back_on_its_letter():
    page = [(72, 700, "Dr M"), (96, 700.2, "¨"), (96, 700, "uller wrote `ls` here")]
    assert paragraphs(page) == ["Dr Müller wrote `ls` here"]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3)], ids=["by column", "by row"])
def test_columns_are_not_read_across(order):
    lines = column("Cats sleep\nall day.") + column("Dogs bark\nat night.", x=320)
    text = " ".join(paragraphs([lines[n] for n in order]))
    assert text == "Cats sleep all day. Dogs bark at night."


@pytest.mark.parametrize(
    "printed",
    [
        "  Tides rise twice a day on\nmost of the coasts we know.\n"
        "  Lakes have tides as well,\nbut small.",
        "Tides rise twice a day on\nmost of the coasts we know.\n\n"
        "Lakes have tides as well,\nbut small.",
    ],
)
def test_an_indent_or_a_gap_opens_a_paragraph(printed):
    assert paragraphs(column(printed)) == [
        "Tides rise twice a day on most of the coasts we know.",
        "Lakes have tides as well, but small.",
    ]


def test_a_paragraph_runs_over_columns_and_pages():
    first = column("The gauge on the north pier\nwas read each morning by the", y=120)
    first += column("keeper, who wrote the height\nin a book that was kept in a", x=320)
    reading = read(place_pdf(first, column("drawer.")))
    assert "\n\n" not in reading.text
    assert reading.text[reading.pages[1] :] == "drawer."


def test_a_footnote_and_a_caption_do_not_cut_a_paragraph():
    first = column("The gauge on the north pier\nwas read each morning by the", y=130)
    first += column("1 Except on Sundays.", y=90, size=8)
    second = column("Figure 1: The pier.\n\n\nkeeper, who wrote the height\nin a book.")
    reading = read(place_pdf(first, second))
    assert reading.text[: reading.pages[1]].startswith("1 Except on Sundays.\n\nThe gauge")
    assert reading.text[: reading.pages[1]].endswith("by the\n")
    assert reading.text[reading.pages[1] :].endswith("in a book.\n\nFigure 1: The pier.")


@pytest.mark.parametrize(
    "entries",
    [
        [
            "Ames, B. Tides of the north.\n  Sea Notes, 1990.",
            "Bell, C. Waves. Brine, 1991.",
            "Cole, D. Salt and its uses.\n  Journal of Salt and Sand.\n  Second series, 1992.",
            "van Dam, E. Dykes and dunes\n  of the coast, 1993.",
        ],
        [
            "[1] B. Ames. Tides, in 1990.",
            "[2] C. Bell. Waves and foam.\nBrine and Other Notes, 1991.",
            "[3] D. Cole. Salt and sands.\nJournal of Salt, 1992.",
            "[4] E. Dam. Dykes, in 1993.",
        ],
    ],
    ids=["hanging", "labelled"],
)
@pytest.mark.parametrize("rows", [3, 4, 9], ids=["between entries", "in an entry", "one column"])
def test_each_reference_is_a_paragraph(entries, rows):
    lines = "\n".join(entries).split("\n")
    page = [(72, 200, "References", *HEAD), *column("\n".join(lines[:rows]), y=180)]
    page += column("\n".join(lines[rows:]), x=320)
    assert paragraphs(page) == ["References", *(" ".join(entry.split()) for entry in entries)]


def test_running_heads_and_page_numbers_are_dropped():
    bodies = ["Ebb.", "Flow.", "Slack."]
    pages = [
        [(72, 750, f"Sea Notes {n + 41}"), (72, 700, body), (300, 40, str(n + 1))]
        for n, body in enumerate(bodies)
    ]
    assert paragraphs(*pages) == bodies


def test_sentences_that_open_each_page_alike_are_kept():
    pages = [f"This is page {n}.\n\nIt has more." for n in (1, 2, 3)]
    assert read(make_pdf(pages)).text == "\n\n".join(pages)


def test_headings_are_found_by_their_type():
    page = [(72, 700, "1 Tides", *HEAD), (72, 686, "They rise and they fall again.")]
    page += [(72, 660, "1.1 Neaps", 10, "Helvetica-Bold"), (72, 648, "These are the smaller ones.")]
    reading = read(place_pdf(page))
    found = [(reading.text[start:end], level) for start, end, level in reading.sections]
    assert found == [("1 Tides", 1), ("1.1 Neaps", 2)]


def test_a_reference_runs_on_to_a_page_with_wider_labels():
    first = column(" [8] C. Bell. Waves and foam.\n     Brine Notes, 1991.", y=150)
    first += column(" [9] D. Cole. Salt and sands.\n     In the Proceedings of the", y=126)
    second = column("     Salt Society, 1992.\n[10] E. Dam. Dykes, in 1993.")
    assert [entry[:4] for entry in paragraphs(first, second)] == ["[8] ", "[9] ", "[10]"]


def test_a_double_spaced_manuscript_keeps_its_paragraphs():
    rows = ["    Tides rise twice a day and", *["they fall as often as they rise"] * 3, "here."] * 2
    page = [line for n, row in enumerate(rows) for line in column(row, y=700 - 23 * n)]
    assert paragraphs(page) == [" ".join(rows[:5]).strip()] * 2
