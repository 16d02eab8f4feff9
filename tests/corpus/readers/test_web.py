import quopri

import pytest

from corpus import readers
from tests.support.readings import spans

PROSE = "Owls hunt by ear far more than by eye, and a vole under snow is no safer than one above. "
LIST = "".join(
    f'<li><a class="comment" href="https://doi.org/10.1234/{n}">Study {n}</a></li>'
    for n in range(12)
)
PAGE = f"""<!DOCTYPE html><html><head><title>On Owls | Bird Weekly</title>
<meta name="citation_author" content="Roy, Mia"><meta name="citation_doi" content="10.1234/OWN">
<meta name="citation_publication_date" content="2024/05/03"></head><body class="has-sidebar">
<header><a href="/">Bird Weekly</a></header><nav><a href="/about">About us</a></nav>
<div><a href="/a">Archive</a> <a href="/b">Shop</a></div>
<div id="page"><h1>On Owls</h1><p>{PROSE}See <a href="../voles"><em>Voles in
Winter</em></a>.<sup><a href="#fn1" id="fnref1">1</a></sup></p>
<div class="share-buttons"><a href="https://social.example/x">Share this</a></div>
<section id="social-hunting"><h2>Together<a class="headerlink" href="#x">¶</a></h2>
<p>Some pairs share a field of 3 km<sup>2</sup> for a whole winter.<sup>2,3</sup> {PROSE * 2}</p>
</section></div>
<aside><h2>References</h2><ol>{LIST}</ol></aside>
<footer><ol class="footnotes"><li id="fn1"><p>In Müller’s barn. <a href="#fnref1">↩</a></p></li>
</ol><p>All rights reserved</p></footer>
<div id="comments"><p>What a fine piece this is, thank you so much for writing it.</p></div>
</body></html>"""


def test_the_main_text_keeps_its_links_references_and_notes():
    reading = readers.read(PAGE.encode(), "page", url="https://birds.example/2024/owls/")
    assert reading.text.split("\n\n") == [
        "On Owls",
        f"{PROSE}See Voles in Winter.[^1]",
        "Together",
        f"Some pairs share a field of 3 km^2 for a whole winter.[2,3] {PROSE * 2}".strip(),
        "References",
        *(f"{n + 1}. Study {n}" for n in range(12)),
        "[^1]: In Müller’s barn.",
    ]
    assert spans(reading, "links") == [
        ("Voles in Winter", "https://birds.example/2024/voles"),
        *((f"Study {n}", f"https://doi.org/10.1234/{n}") for n in range(12)),
    ]
    assert spans(reading, "sections") == [("On Owls", 1), ("Together", 2), ("References", 2)]
    assert spans(reading, "emphasis") == [("Voles in Winter",)]
    assert (reading.title, reading.authors, reading.date) == (
        "On Owls",
        ("Roy, Mia",),
        (2024, 5, 3),
    )
    assert reading.identifiers == (("doi", "10.1234/own"),)


@pytest.mark.parametrize(
    ("text", "declared", "actual"),
    [
        ("Łódź", "iso-8859-2", "iso-8859-2"),
        ("Совы", "koi8-r", "koi8-r"),
        ("“Café”", "iso-8859-1", "cp1252"),
        ("“Café”", "windows-1251", "utf-8"),
        ("“Café”", "utf-8", "utf-16"),
        ("“Café”", "nonsense", "cp1252"),
    ],
)
def test_charsets(text, declared, actual):
    page = f'<html><meta charset="{declared}"><p>{text}</p>'
    assert readers.read(page.encode(actual), "a.html").text == text


@pytest.mark.parametrize(
    "opening",
    [
        "<title>On Owls | Bird Weekly</title><h1>On<br>Owls</h1>",
        '<meta name="title" property="og:title" content="On Owls">',
    ],
)
def test_title(opening):
    assert readers.read(f"<html>{opening}<p>{PROSE}".encode(), "a.html").title == "On Owls"


def test_a_note_whose_number_is_its_anchor():
    page = """<p>Owls<a id="footnote-anchor-1" href="#footnote-1">1</a></p>
    <div class="footnote"><a id="footnote-1" href="#footnote-anchor-1">1</a>
    <p>Barn owls.</p></div>"""
    assert readers.read(page.encode(), "a.html").text == "Owls[^1]\n\n[^1]: Barn owls."


def test_a_page_saved_as_one_file():
    archive = (
        b'From: <Saved>\r\nContent-Type: multipart/related; boundary="b"\r\n\r\n--b\r\n'
        b"Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        b"Content-Location: https://birds.example/a/\r\n\r\n%s\r\n--b--\r\n"
    ) % quopri.encodestring(PAGE.encode())
    page = readers.read(PAGE.encode(), "a.html", url="https://birds.example/a/")
    assert readers.read(archive, "a.mhtml") == page
