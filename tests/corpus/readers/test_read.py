import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus import readers
from cruxcore.errors import Unreadable
from papers import identifiers
from tests.support.readings import keeps_the_convention

ESSAY = "On Owls\n\nMüller’s “owls” hunt – at night.\n\nThey cost €5 at the café.\n"


@pytest.mark.parametrize("name", ["owls.txt", "owls.md"])
@pytest.mark.parametrize(
    "data",
    [
        *(ESSAY.encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ESSAY.encode("cp1252"),
        ESSAY.replace("hunt", "\x1b[1;31mhunt\x1b[0m").encode(),
        *(ESSAY.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n\n", " \n")),
        ESSAY.replace(" ", "\xa0").encode(),
        ESSAY.replace("hunt", "h\x00u\xadn\u200bt").replace("é", "e\u0301").encode(),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(data, name):
    reading = readers.read(data, name)
    assert reading.text == ESSAY.strip()
    assert reading == readers.read(ESSAY.encode(), name)


RUSSIAN = "Совы охотятся ночью, а днём они спят в дуплах старых деревьев."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(RUSSIAN, "utf-8"), (RUSSIAN, "utf-16"), (RUSSIAN, "utf-16-le"), ("A ± b × c", "utf-8")],
)
def test_unicode_is_read_whatever_it_holds(text, encoding):
    assert readers.read(text.encode(encoding), "a.txt").text == text


@pytest.mark.parametrize(
    "data",
    [
        RUSSIAN.encode("cp1251"),
        "フクロウは夜に狩りをします。昼は古い木の中で眠っています。".encode("shift_jis"),
        "Sowy polują nocą, a w dzień śpią w dziuplach niedaleko Łodzi.".encode("cp1250"),
        ESSAY.encode().replace("é".encode(), b"\xe9"),
    ],
    ids=["Russian", "Japanese", "Polish", "mixed"],
)
def test_other_encodings_are_refused_with_how_to_save_the_file(data):
    with pytest.raises(Unreadable, match=r"^a\.txt: .*save it as UTF-8"):
        readers.read(data, "a.txt")


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b" \r\n\xc2\xa0", "a.md", "white space"),
        (b"<!-- draft -->", "a.md", "no text"),
        (b"\x89PNG\r\n\x1a\n", "a.txt", "an image"),
        (b"PK\x03\x04\x00", "a.txt", "a zip archive"),
        (b"PK\x03\x04\x00word/document.xml", "a.docx", "damaged Word document"),
        (b"\xd0\xcf\x11\xe0", "a.doc", "old Office document.*Save it as .docx"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "password"),
        (b"Owls", "a.docx", "not a Word document"),
        (b"<html><script>draw()</script>", "a.html", "no text"),
        (b"<html><a href=/home>Home</a>", "a.html", "no text"),
        (b"<html>" + b"<div>" * 3000 + b"Owls", "a.html", "nested too deeply"),
        (b"Salted__abc", "a.txt", "encrypted"),
        (random.Random(1).randbytes(3000), "a.txt", "binary"),
        (bytes(500), "a.txt", "binary"),
        (b"<!DOCTYPE html><p>Sign in", "a.pdf", "not a PDF.*web page"),
        (b"Owls", "a.PDF", "not a PDF"),
        (b"%PDF-1.7 and no more", "a.txt", "PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(data, name, cause):
    with pytest.raises(Unreadable, match=f"^{name}: .*{cause}"):
        readers.read(data, name)


def test_a_huge_file_is_refused():
    with pytest.raises(Unreadable, match="larger than 100 MB"):
        readers.read(bytes(100 * 2**20 + 1), "a.txt")


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("# Owls\n\nThey hunt.", "Pasted text", "markdown"),
        ("---\ntitle: Owls\n---\nThey hunt.", "a.txt", "markdown"),
        ("<!DOCTYPE html><p>They hunt.", "a.txt", "html"),
        ("% draft\n\\documentclass{article} They hunt.", "Pasted text", "latex"),
        ("Type \\section{Owls} or <p> there.", "Pasted text", "text"),
        ("A PDF begins with %PDF-1.7.", "a", "text"),
    ],
)
def test_content_decides_the_format(text, name, expected):
    assert readers.read(text.encode(), name).format == expected


PIECES = [
    *("\n", "\n\n", " ", "\t", "Owls", ".", "1", "[", "]"),
    "and a line that is long enough to have wrapped",
]
MARKDOWN = [
    *("# ", "- ", " -\n", "1. ", "> ", "|", "---\n", "a: ", "[^1]", ": ", "*", "`", "^[", "[@a]"),
    *("](http://a.org)", "<a href='http://b.org'>", "<h2>", "<![", "&#1;", "```", "<i>", "@{"),
]
LATEX = [
    *"{}{}%$~&\\",
    *(r"\emph", r"\section", r"\footnote", r"\cite", r"\cites", r"\href{http://a.org}", r"\url"),
    *(r"\def\a", r"\a", "#1", r"\newcommand", r"\bibitem", r"\item", r"\'", r"\em ", r"\title"),
    *(r"\begin{enumerate}", r"\end{enumerate}", r"\begin{document}", r"\maketitle", r"\input"),
]
HTML = [
    *("<p>", "</p>", "<h2>", "</h2>", "<i>", "</i>", "<ol><li>", "<sup>", "</sup>", "<br>", "<td>"),
    *("<a href='http://b.org'>", "<a href='#fn1'>1</a>", "<div id=fn1>", "</a>", "<nav>", "&#1;"),
    *("<a href='//['>", "<!--", "<body>", "<frameset>", "<o:p>", "&#xffff;", "<button>"),
]


@pytest.mark.parametrize(
    ("name", "marks"), [("a.txt", MARKDOWN), ("a.md", MARKDOWN), ("a.tex", LATEX), ("a.html", HTML)]
)
@given(data=st.data())
def test_every_reading_keeps_the_convention(name, marks, data):
    piece = st.sampled_from(PIECES + marks)
    pieces = data.draw(st.lists(piece | piece.map(str) | st.text(max_size=2), max_size=40))
    try:
        reading = readers.read("".join(pieces).encode(), name)
    except Unreadable:
        return
    keeps_the_convention(reading)


def test_published_texts_yield_the_identifiers_that_they_cite(shared):
    folder = shared / "essays" / "other-formats"
    beside = {path.name: path.read_bytes() for path in folder.glob("*.bib")}
    expected, missed = 0, []
    for name, schemes in json.loads((folder / "expected.json").read_text()).items():
        reading = readers.read((folder / name).read_bytes(), name, beside)
        keeps_the_convention(reading)
        texts = [reading.text, *(link.url for link in reading.links)]
        works = {found.id for text in texts for found in identifiers.find(text)}
        works.update(*(record.identifiers for record in reading.bibliography.values()))
        wanted = {(scheme, value) for scheme, values in schemes.items() for value in values}
        expected += len(wanted)
        missed += wanted - works
    assert (expected, missed) == (202, [])
