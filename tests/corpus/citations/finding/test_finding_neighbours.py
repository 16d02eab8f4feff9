"""What is read together with an identifier, a mark or a line, and what is kept apart."""

import pytest

from corpus.citations.finding import find
from corpus.citations.mention import Form
from corpus.citations.references.parsing import parse
from corpus.readers import read
from corpus.readers.reading import Reading
from papers.names import family_name

TITLE = "Counting Sheep From the Air: A Survey of the Hills"
ADDRESS = "https://arxiv.org/abs/2101.00001"
COD = "Ruiz A, Chen B. Cod sing at night. Fish Notes. 2020;1:1-9."
EELS = "Long P, Ito K. Eels follow the tides. Fish Notes. 2018;3:1-9."


def found(text, form, name="essay.md"):
    return [m for m in find(read(f"Sheep\n\n{text}".encode(), name)) if m.form is form]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"I like [Counting Tests for Hill Sheep]({ADDRESS}).", "Counting Tests for Hill Sheep"),
        (f"I like [this short survey of sheep]({ADDRESS}).", ""),
        (f"## 2. {TITLE}\n\nAuthors: Ann Lee, Cai Chen\nLink: {ADDRESS}", TITLE),
        (f"Read the paper “{TITLE}” (Lee, 2021, {ADDRESS}).", TITLE),
        (f"Read the paper “{TITLE}” and its rival at {ADDRESS}.", ""),
        (f"Read the paper “{TITLE}” and {ADDRESS}.", ""),
        (f"## {TITLE}\n\n{ADDRESS} says otherwise.", ""),
    ],
)
def test_a_possible_title_beside_an_identifier(text, expected):
    [mention] = found(text, Form.IDENTIFIER)
    assert mention.written.possible_title == expected


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        (f"Cod (1) and eels (2). So do cod (1).\n\nReferences\n\n1. {COD}\n2. {EELS}", 3),
        (f"We need (1) cod and (2) eels.\n\nReferences\n\n1. {COD}\n2. {EELS}", 0),
        (f"Fish move.[^a]\n\n[^a]: {COD[:-1]}; see also {EELS}", 2),
    ],
)
def test_marks(text, marks):
    assert len(found(text, Form.LABEL)) == marks


@pytest.mark.parametrize(("words", "year"), [("count sheep", 2020), ("and their rivals", None)])
def test_a_link_that_says_what_its_authors_did_is_theirs(words, year):
    [mention] = found(f"Lee et al. (2020) [{words}]({ADDRESS}).", Form.IDENTIFIER)
    assert mention.written.year == year


def test_a_linked_title_with_a_comma_is_no_name():
    entry = f"[Green Hills, White Sheep: On Counting]({ADDRESS}) (Lee, Roy & Wu, 2021)"
    [mention] = found(f"## References\n\n- {entry}", Form.REFERENCE)
    assert family_name(mention.written.authors[0]) == "Lee"


def test_a_text_does_not_cite_by_its_own_title():
    title = "Do Cod Sing at Night?"
    reading = Reading("text", f"{title}\n\nThey do.\n\nReferences\n\n{COD}", title=title)
    assert [m.form for m in find(reading, prose=False)] == [Form.REFERENCE]


def test_a_title_within_another_is_no_mention_of_its_own():
    text = (
        "Long asks in Do Cod Sing at Night in Winter whether it lasts.\n\nReferences\n\n"
        f"{COD}\n\nLong P. Do cod sing at night in winter. Fish Notes. 2021;4:1-9."
    )
    assert "Cod sing at night" not in [m.written.title for m in found(text, Form.NAME)]


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("a.txt", f"1. Lee A, Chen C. {TITLE}. arXiv\n[Preprint]. 2021 Oct 10. {ADDRESS}"),
        ("a.md", f"- Lee et al. (2021), {TITLE.replace(' Hills', '')}\n  Hills. Good. {ADDRESS}"),
    ],
)
def test_a_wrapped_entry_stays_whole(name, entry):
    [mention] = found(f"References\n\n{entry}", Form.REFERENCE, name)
    assert (mention.written.title, len(mention.written.identifiers)) == (TITLE, 1)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Lee A. FlockNet: Counting sheep. Hill Notes. 2021.", "FlockNet: Counting sheep"),
        ("Flock QA: Counting Sheep by Ann Lee et al. (2021)", "Flock QA: Counting Sheep"),
        ("Lee A. Why? Five Ways to Count Sheep. arXiv preprint.", "Why? Five Ways to Count Sheep"),
        ("Ann Lee, Bo Wu, MD. Ali Roy, and Cai Chen. 2021. Hill sheep.", "Hill sheep"),
        ("Lee, Roy, Chen, Wu. Counting sheep at scale. 2021.", "Counting sheep at scale"),
        ("Ann Lee. 2021. ArXiv-based sheep counts. Hill Notes.", "ArXiv-based sheep counts"),
        ("Ann Lee, Bo Wu, Al Roy, Egl.e Rut.e, and Cai Chen. Hill sheep. 2021.", "Hill sheep"),
    ],
)
def test_where_the_names_end(text, title):
    written = parse(text)
    assert (family_name(written.authors[0]), written.title) == ("Lee", title)
