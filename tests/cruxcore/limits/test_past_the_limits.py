"""Each refusal is made under caps so low that one which came after the slow work would not be."""

import json
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from PIL import Image

from claims.formats import detect
from corpus import readers
from corpus.readers import bibliography_file, pdf_rendering
from cruxcore import limits
from cruxcore.errors import Unreadable
from tests.support.mishaps import WORDS, raw_pdf

ENTITIES = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
DOCTYPE = f'<!DOCTYPE html [<!ENTITY a0 "ha">{ENTITIES}]>'
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
STRINGS = '@string{a0="xx"}\n' + "".join(f"@string{{a{n + 1}=a{n}#a{n}}}\n" for n in range(13))


@pytest.fixture(autouse=True)
def caps(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY", 400 * limits.MB)
    monkeypatch.setattr(limits, "reading_seconds", lambda size: 30)


def docx(words, depth=0, prologue=""):
    body = "<sdt>" * depth + f"<p><r><t>{words}</t></r></p>" + "</sdt>" * depth
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("word/document.xml", f"{prologue}<document><body>{body}</body></document>")
    return file.getvalue()


def nest(levels):
    return "[" * levels + "]" * levels


def kialo(levels):
    return "Discussion Title: Owls\n\n1. Hoot\n" + "".join(
        f"{'1.' * n} Con: No {n}\n" for n in range(2, levels + 1)
    )


def argdown(levels):
    return "[a]: Hoot\n" + "".join(f"{' ' * n}- No {n}\n" for n in range(1, levels))


def made(content):
    data = content() if callable(content) else content
    return data if isinstance(data, bytes) else data.encode()


def named(value):
    return value if isinstance(value, str) and len(value) < 40 else ""


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: raw_pdf(WORDS, pages=2001), "2,001 pages, and the limit is 2,000"),
        ("a.txt", lambda: "a" * 20_000_001, "20,000,001 characters, and the limit is 20,000,000"),
        ("a.docx", lambda: docx(" " * 60 * limits.MB), "unpacks to more than 60 MB"),
        ("a.docx", docx("Owls", 253), "the limit is 256 levels"),
        ("a.docx", docx("&a9;", prologue=DOCTYPE), "declares XML entities"),
        ("a.html", "<html>" + "<div>" * 255 + "Owls", "the limit is 256 levels"),
        ("a.md", ">" * 101 + " Owls", "the limit is 100 levels"),
        ("a.md", "- " * 51 + "Owls", "the limit is 100 levels"),
        ("a.md", f"---\na: {nest(101)}\n---\nOwls", "YAML is nested .* 100 levels"),
        ("a.md", f"---\n{ALIASES}---\nOwls", "aliases come to more than 20,000,000"),
    ],
    ids=named,
)
def test_a_document(name, content, cause):
    with pytest.raises(Unreadable, match=f"^{name}: .*{cause}"):
        readers.read(made(content), name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.pdf", lambda: raw_pdf(WORDS.replace(b"700", b"400"), pages=2000)),
        ("a.docx", docx("Owls", 251)),
        ("a.html", "<html>" + "<div>" * 254 + "Owls"),
        ("a.html", f"<html><body>{DOCTYPE}<p>Owls &a9;"),
        ("a.md", ">" * 100 + " Owls"),
        ("a.md", "- " * 50 + "Owls"),
        ("a.md", f"---\na: &a {nest(99)}\nb: *a\n---\nOwls"),
        ("a.tex", "\\emph{" * 5000 + "Owls" + "}" * 5000),
        ("a.tex", "\\def\\a{\\a\\a}Owls \\a"),
    ],
    ids=named,
)
def test_a_document_at_the_limit_keeps_its_words(name, content):
    text = readers.read(made(content), name).text
    assert "Owls" in text
    assert len(text) < 50_000


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.bib", "@book{a, title={Owls}}\n" * 50_001),
        ("a.bib", "@book{a, title={Owls}}" * 50_001),
        ("a.ris", "TY  - BOOK\nTI  - Owls\nER  - \n" * 50_001),
        ("a.json", json.dumps([{"title": "Owls"}] * 50_001)),
        ("a.csv", "Title,Author\n" + "Owls,Roy\n" * 50_001),
    ],
    ids=named,
)
def test_too_many_entries(name, content):
    with pytest.raises(Unreadable, match="more than 50,000 entries"):
        bibliography_file.parse(made(content), name)


def test_what_is_no_entry_is_not_counted():
    others = '@string{a = "b"}\n@comment{Sorted}\n% @book{a, title={Bats}}\n' * 50_001
    assert (
        len(
            bibliography_file.parse(
                f"@book{{a, title={{Owls}}}}\n{others}".encode(), "a.bib"
            ).entries
        )
        == 1
    )


def test_abbreviations_that_multiply():
    def read(times):
        return bibliography_file.parse(
            f"{STRINGS}@book{{a, note={'a13 # ' * times}0, title=0}}".encode(), "a.bib"
        )

    assert read(1).problems == ((14, "@string a13 is cut to 10,000 characters."),)
    with pytest.raises(Unreadable, match="come to more than 20,000,000 characters"):
        read(2001)


def test_deep_braces_or_a_deep_item_cost_no_other_entry():
    braced = "@book{a, title=" + "{" * 50_000 + "Owls" + "}" * 50_000 + "}\n@book{b, title={Bats}}"
    items = f'[{{"title": "Owls", "x": {nest(99)}}},\n{{"x": {nest(100)}}},\n{{"title": "Bats"}}]'
    for content, name in ((braced, "a.bib"), (items, "a.json")):
        parsed = bibliography_file.parse(content.encode(), name)
        assert [entry.record.title for entry in parsed.entries] == ["Owls", "Bats"]
    assert parsed.problems == ((2, "This is nested too deeply: the limit is 100 levels."),)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("b.json", nest(101), "100 levels"), ("b.yaml", ALIASES, "20,000,000 characters")],
    ids=named,
)
def test_an_essay_is_kept_when_its_bibliography_is_refused(name, content, cause):
    reading = readers.read(b"Owls hear [@roy].", "a.md", {name: content.encode()})
    assert f"{name} could not be read" in reading.notice
    assert cause in reading.notice


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", lambda: bytes(limits.FILE + 1), "larger than 100 MB"),
        ("a.json", f'{{"format": "cruxmap", "version": 1, "note": {nest(21)}}}', "20 levels"),
        ("a.json", f'{{"nodes": [], "edges": [], "x": {nest(100)}}}', "100 levels"),
        ("a.txt", lambda: kialo(2001), "line 2003: .* 2,000 levels"),
        ("a.argdown", lambda: argdown(2001), "line 2001: .* 2,000 levels"),
        ("a.argdown", f"===\n{ALIASES}===\n\n[a]: Hoot", "20,000,000 characters"),
        ("a.argdown", lambda: "Hoot\n\n" * 100_001, "more than 100,000 statements"),
        (
            "a.txt",
            lambda: kialo(1) + "".join(f"1.{n}. Pro: Yes\n" for n in range(1, 100_001)),
            "more than 100,000 claims",
        ),
    ],
    ids=named,
)
def test_a_map(name, content, cause):
    with pytest.raises(Unreadable, match=f"^{name}: .*{cause}"):
        detect.read(made(content), name)


@pytest.mark.parametrize("size", [(10**9, 10**9), (10**9, 1), (1, 10**9), (0, 0)])
def test_a_page_of_any_size_is_drawn_small(size):
    data = raw_pdf(WORDS, size=size)
    width, height = Image.open(BytesIO(pdf_rendering.picture(data, 1))).size
    assert (width, height) == pdf_rendering.size(data, 1)
    assert width <= 1601
    assert height <= 3201


@pytest.mark.parametrize(
    ("text", "too_deep"),
    [(nest(100), False), (nest(101), True), (json.dumps(['"' + "[" * 200, *[[]] * 200]), False)],
    ids=named,
)
def test_the_depth_of_json_leaves_out_its_strings(text, too_deep):
    assert limits.json_is_too_deep(text) == too_deep
