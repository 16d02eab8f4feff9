import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cruxmap.corpus import readers
from cruxmap.errors import Unreadable

ESSAY = "On Owls\n\nMüller’s “owls” hunt – at night.\n\nThey cost €5 at the café.\n"


@pytest.mark.parametrize("name", ["owls.txt", "owls.md"])
@pytest.mark.parametrize(
    "data",
    [
        *(ESSAY.encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ESSAY.encode("cp1252"),
        ESSAY.replace("hunt", "\x1b[1;31mhunt\x1b[0m").encode(),
        ESSAY.encode().replace("é".encode(), b"\xe9"),
        *(ESSAY.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n\n", " \n")),
        ESSAY.replace(" ", "\xa0").encode(),
        ESSAY.replace("hunt", "h\x00u\xadn\u200bt").replace("é", "e\u0301").encode(),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(data, name):
    reading = readers.read(data, name)
    assert reading.text == ESSAY.strip()
    assert reading == readers.read(ESSAY.encode(), name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Совы охотятся ночью, а днём они спят в дуплах старых деревьев.", "cp1251"),
        ("Совы охотятся ночью, а днём они спят в дуплах старых деревьев.", "utf-16-le"),
        ("フクロウは夜に狩りをします。昼は古い木の中で眠っています。", "shift_jis"),
    ],
)
def test_other_encodings(text, encoding):
    assert readers.read(text.encode(encoding), "a.txt").text == text


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b" \r\n\xc2\xa0", "a.md", "white space"),
        (b"<!-- draft -->", "a.md", "no text"),
        (b"\x89PNG\r\n\x1a\n", "a.txt", "an image"),
        (b"PK\x03\x04\x00", "a.txt", "a zip archive"),
        (b"PK\x03\x04\x00word/document.xml", "a.docx", "a Word document"),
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
        ("A PDF begins with %PDF-1.7.", "a", "text"),
    ],
)
def test_content_decides_the_format(text, name, expected):
    assert readers.read(text.encode(), name).format == expected


PIECES = [
    *("\n", "\n\n", " ", "\t", "# ", "- ", " -\n", "1. ", "> ", "|", "---\n", "a: ", "[^1]", ": "),
    *("[", "](http://a.org)", "<a href='http://b.org'>", "<h2>", "<![", "&#1;", "```", "Owls", "."),
    "and a line that is long enough to have wrapped",
]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40),
    st.sampled_from(["a.txt", "a.md"]),
)
def test_every_reading_keeps_the_convention(pieces, name):
    try:
        reading = readers.read("".join(pieces).encode(), name)
    except Unreadable:
        return
    text = reading.text
    assert text == text.strip()
    assert not any(gap in text for gap in ("\n\n\n", "  ", " \n", "\n "))
    assert all(character >= " " or character == "\n" for character in text)
    for start, end, _ in (*reading.sections, *reading.links):
        assert 0 <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
