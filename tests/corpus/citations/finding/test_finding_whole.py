"""Whole essays, and what must hold of any text."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.citations.finding import find
from corpus.citations.mention import Form
from corpus.readers import read
from corpus.readers.reading import CitedKey, Hyperlink, Reading
from cruxcore.text.normalize import letters
from papers import identifiers


@pytest.mark.parametrize(
    ("name", "forms"),
    [
        (
            "blog.md",
            "address title identifier identifier address name→3 label→9"
            " name→1 description reference",
        ),
        (
            "draft.txt",
            "author-year→8 author-year→9 author-year→10 author-year→7 author-year→8 author-year"
            " author-year reference reference reference reference",
        ),
        ("feature.txt", "description title description title description title name→3 title?"),
    ],
)
def test_essays_in_three_styles(name, forms):
    mentions = find(read((Path(__file__).parent / "essays" / name).read_bytes(), name))
    assert forms.split() == [
        m.form + "?" * m.doubtful + ("" if m.entry is None else f"→{m.entry}") for m in mentions
    ]


def test_every_citation_in_the_sample_essays_is_noticed(shared):
    descriptions = 0
    for name, rows in json.loads((shared / "essays/expected.json").read_text()).items():
        reading = read((shared / "essays" / name).read_bytes(), name)
        mentions = [m for m in find(reading) if m.entry is None and not m.doubtful]
        sentences = [letters(reading.text[slice(*m.sentence)]) for m in mentions]
        assert [r["at"] for r in rows if not any(letters(r["at"]) in s for s in sentences)] == []
        titles = sum(m.form is Form.TITLE for m in mentions)
        assert titles == sum(row["how"] == "title" for row in rows)
        descriptions += sum(m.form is Form.DESCRIPTION for m in mentions)
    assert descriptions <= 25


PIECES = [
    *" \n“”\"'()[],.;:?²",
    *[" "] * 8,
    *("\n\n", "Ruiz", "van Ito", " et al.", " and ", "2020", " (2020a)", "’s ", "In ", "[1]"),
    *("the paper ", "The Long Thaw", " published ", "a team from Oslo found ", "Paper 1: ", " by "),
    *("arXiv:2001.00001", " doi:10.5555/a1 ", "https://fish.test/a", "\n\nReferences\n\n", "[^a]"),
    *("\n\n[1] Ruiz, A. (2020). Cod sing. Fish Notes, 1, 1–9.\n\n", "word " * 170, "É", "titled "),
]


@st.composite
def readings(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40))) + "."
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = st.lists(span.map(tuple), max_size=2)
    url = st.sampled_from(["https://doi.org/10.5555/b2", "https://fish.test/b", ""])
    return Reading(
        "text",
        text,
        emphasis=tuple(draw(spans)),
        links=tuple(Hyperlink(*one, draw(url)) for one in draw(spans)),
        keys=tuple(CitedKey(*one, "cod") for one in draw(spans)),
    )


@given(readings(), st.booleans())
def test_any_text_gives_sound_mentions_and_loses_no_identifier(reading, prose):
    mentions = find(reading, prose)
    assert [m.start for m in mentions] == sorted(m.start for m in mentions)
    for mention in mentions:
        left, right = mention.sentence
        assert 0 <= left <= mention.start < mention.end <= right <= len(reading.text)
        assert right - left <= 800
        if mention.entry is None:
            assert mention.form not in (Form.LABEL, Form.NAME)
        else:
            assert mentions[mention.entry].entry is None
    kept = {work for m in mentions for work in (*m.written.identifiers, *m.written.alternatives)}
    for text in (reading.text, *(link.url for link in reading.links)):
        assert {found.id for found in identifiers.find(text)} <= kept
