import pytest
from hypothesis import given
from hypothesis import strategies as st

from cruxcore.text.normalize import letters
from papers.names import byline, family_name, full_name, split_name

PARTS = ("given", "non-dropping-particle", "family", "suffix")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Mia Roy", "Mia||Roy|"),
        ("Roy, Mia K.", "Mia K.||Roy|"),
        ("Anna van den Berg", "Anna|van den|Berg|"),
        ("van den Berg, Anna", "Anna|van den|Berg|"),
        ("Berg, Anna van den", "Anna|van den|Berg|"),
        ("Tom R. Hale Jr.", "Tom R.||Hale|Jr."),
        ("Tom R. Hale, Jr.", "Tom R.||Hale|Jr."),
        ("Hale, Jr., Tom R.", "Tom R.||Hale|Jr."),
        ("Hale, Tom R., III", "Tom R.||Hale|III"),
        ("Piet Van Dam", "Piet||Van Dam|"),
        ("Minh V. Le", "Minh V.||Le|"),
        ("Di Wu", "Di||Wu|"),
        ("The Anh Vu", "The Anh||Vu|"),
        ("Lin Ai", "Lin||Ai|"),
        ("Byung-on Kim", "Byung-on||Kim|"),
        ("and Mia\x00  Roy", "Mia||Roy|"),
        ("陈, 静", "静||陈|"),
        ("McCoy", "||McCoy|"),
        (" , ", "|||"),
    ],
)
def test_people(text, parts):
    assert split_name(text) == {k: v for k, v in zip(PARTS, parts.split("|"), strict=True) if v}


@pytest.mark.parametrize(
    "text",
    [
        "DeepSeek-AI",
        "OpenAI",
        "Meta AI",
        "The ATLAS Collaboration",
        "Owl Team",
        "Harvard Journal of Law & Technology",
        "Office for Science and Trade",
        "Owls, Inc.",
    ],
)
def test_organisations_stay_whole(text):
    name = split_name(text)
    assert name == {"literal": text}
    assert full_name(name) == family_name(name) == text


def test_names_are_put_together_again():
    name = split_name("van den Berg, Jr., Anna")
    assert (full_name(name), family_name(name)) == ("Anna van den Berg Jr.", "van den Berg")
    assert family_name({"non-dropping-particle": "d'", "family": "Arc"}) == "d'Arc"


@pytest.mark.parametrize(
    ("count", "expected"), [(0, ""), (1, "Roy"), (2, "Roy and von Ito"), (3, "Roy et al.")]
)
def test_byline(count, expected):
    people = [split_name(name) for name in ("Mia Roy", "Ken von Ito", "Tom Hale")[:count]]
    assert byline({"author": people}) == byline({"editor": people}) == expected


@given(st.lists(st.sampled_from(["Mia", "Roy", "van", "De", "Jr.", ",", "陈", "K."])))
def test_no_letter_is_lost(words):
    text = " ".join(words)
    assert set(letters(full_name(split_name(text)))) == set(letters(text))
