import io

import pytest
from pypdf import PdfWriter

from corpus.readers.pdf import read
from tests.support.pdfs import column, draw_pdf, place_pdf

BODY = column(
    "Ann Ames and Bo Bell\n\nThe sea rises twice a day on most coasts,\nand falls as often.", y=600
)
FRONT = [
    (72, 680, "Tides of the", 18, "Helvetica"),
    (72, 660, "North Sea*", 18, "Helvetica"),
    *BODY,
]
STAMP = "arXiv:2101.00001v2 [physics.ao-ph] 4 Jan 2021"


@pytest.mark.parametrize(
    ("page", "stated", "expected"),
    [
        (FRONT, "Microsoft Word - x.doc", "Tides of the North Sea"),
        (FRONT, "Conference Template", "Tides of the North Sea"),
        (FRONT, "Tides of", "Tides of the North Sea"),
        (
            [(72, 740, "Sea Notes", 30, "Helvetica"), *FRONT],
            "Tides of the North Sea",
            "Tides of the North Sea",
        ),
        (BODY, "tides.dvi", None),
        (BODY, "Conference Template", None),
        ([], "Tides of the North Sea", "Tides of the North Sea"),
    ],
)
def test_title(page, stated, expected):
    assert read(place_pdf(page, title=stated)).title == expected


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("Ann Ames, Bo Bell", ("Ann Ames", "Bo Bell")),
        ("Ames, Ann; Bell, Bo", ("Ames, Ann", "Bell, Bo")),
        ("Office User", ()),
        ("ames", ()),
    ],
)
def test_authors(stated, expected):
    assert read(place_pdf(FRONT, author=stated)).authors == expected


@pytest.mark.parametrize(
    ("y", "text", "own"),
    [
        (750, "https://doi.org/10.5555/tides.1", True),
        (760, "Sea Notes (2020) 3:1-9\nhttps://doi.org/10.5555/tides.1", True),
        (50, "DOI: 10.5555/tides.1", True),
        (50, "© 2020 Sea Notes. doi:10.5555/tides.1", True),
        (400, "To cite this article: Ames, Tides of the North Sea,\ndoi:10.5555/tides.1", True),
        (400, "doi:10.5555/tides.1", False),
        (720, "doi:10.5555/tides.1", False),
        (720, "Cole received this result in doi:10.5555/tides.1", False),
        (50, "1 Cole, Salt, vol. 3. doi:10.5555/tides.1", False),
        (50, "Cole, Salt, vol. 3. doi:10.5555/tides.1", False),
        (50, "© 2020. Data: doi:10.5555/tides.1", False),
        (50, "doi:10.5555/tides.1\n\ndoi:10.5555/salt.2", False),
        (50, "https://doi.org/10.1145/nnnnnnn.nnnnnnn", False),
        (400, STAMP, False),
    ],
)
def test_an_identifier_on_page_one_counts_only_if_it_is_the_papers_own(y, text, own):
    reading = read(place_pdf(FRONT + column(text, y=y)))
    assert [work.value for work in reading.identifiers] == ["10.5555/tides.1"] * own


def test_a_doi_in_the_metadata():
    reading = read(place_pdf(FRONT, subject="Sea Notes 3 (2020). doi:10.5555/tides.1"))
    assert [work.value for work in reading.identifiers] == ["10.5555/tides.1"]


def test_a_doi_in_xmp():
    writer = PdfWriter(clone_from=io.BytesIO(place_pdf(FRONT)))
    writer.xmp_metadata = (
        b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:prism="urn:p">'
        b"<rdf:Description><prism:doi>10.5555/tides.1</prism:doi></rdf:Description></rdf:RDF>"
    )
    writer.write(file := io.BytesIO())
    assert [work.value for work in read(file.getvalue()).identifiers] == ["10.5555/tides.1"]


def test_the_arxiv_stamp_identifies_the_paper_and_is_not_its_text():
    def draw(canvas):
        canvas.drawString(72, 700, "We build on arXiv:1901.00002.")
        canvas.rotate(90)
        canvas.setFontSize(20)
        canvas.drawString(230, -32, STAMP)

    reading = read(draw_pdf(draw))
    assert [str(work) for work in reading.identifiers] == ["arXiv:2101.00001"]
    assert (reading.text, reading.title) == ("We build on arXiv:1901.00002.", None)
