import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.formats import kialo, native
from cruxcore.errors import Unreadable
from tests.support.map_files import positions, said

TITLE = "Discussion Title: Close the road?\n\n"


def read(body):
    return kialo.read(TITLE + body, "road.txt")


@pytest.mark.parametrize(
    ("body", "theses", "links"),
    [
        ("1. a\n1.1. Con: b\n1.1.1. Pro: c", ["a"], ["b rebuts a", "c supports b"]),
        ("1. a\n2. b\n2.1. Pro: c\n3. d", ["a", "b", "d"], ["c supports b"]),
        ("1. Which?\n1.1. Thesis: a\n1.1.1. Con: c\n1.2. Thesis: b", ["a", "b"], ["c rebuts a"]),
        ("1.\n1.1. a\n1.2. b\n1.2.1. Pro: c", ["a", "b"], ["c supports b"]),
        (
            "1. a\n1.1. Pro: -> See 2.1.\n1.1.1. Con: d\n2. b\n2.1. Con: -> See 3.\n3. c",
            ["a", "b", "c"],
            ["c rebuts b", "c supports a", "d rebuts c"],
        ),
        ("1. a\n1.1. Pro: -> See 1.", ["a"], []),
        ("1. a\n\n1.1. Pro: b\nand\n\n1990. too", ["a"], ["b and 1990. too supports a"]),
        ("1. a\n1.1. Pro: b:\n1. x\n2. y\n2. c", ["a", "c"], ["b: 1. x 2. y supports a"]),
        (
            "1. a\n1.1. Pro: b:\n1. x\n2. c\n2.1. Con: d",
            ["a", "c"],
            ["b: 1. x supports a", "d rebuts c"],
        ),
        ("1. a\n1.1. Pro: b \\(c\\) \\[d\\](e) C:\\f", ["a"], ["b (c) [d](e) C:\\f supports a"]),
        ("1. a\n  1.1 PRO:\tb\n\nSources:\n[1] A leaflet", ["a"], ["b supports a"]),
    ],
)
def test_entries_become_claims_and_links(body, theses, links):
    file = read(body).file
    assert (positions(file), said(file)) == (theses, links)
    assert file.debates[0].question == "Close the road?"


@pytest.mark.parametrize("end", ["\r\n", "\r", " \n", "\n\n"])
def test_line_ends_change_nothing(end):
    text = TITLE + "1. a\n1.1. Pro: b\nc\n1.2. Con: d\n"
    respelt = "\ufeff" + text.replace("\n", end)
    assert kialo.looks_like(respelt)
    assert kialo.read(respelt, "other.txt") == kialo.read(text, "road.txt")


def test_what_precedes_the_theses_is_the_description():
    assert read("It floods.\n\n1. a").file.debates[0].description == "It floods."


def test_sources_are_arguments_and_never_findings():
    converted = read(
        "1. [Counts](https://example.org/a_\\(b\\)) fell [here](http://www.example.org/a_(b)/).\n"
        "1.1. Con: See [this](https://arxiv.org/abs/2101.00001), or [ask](mailto:a@example.org)."
    )
    file = converted.file
    assert [claim.text for claim in file.claims] == ["Counts fell here.", "See this, or ask."]
    assert [(p.identifiers[0].value, p.verified) for p in file.papers] == [
        ("https://example.org/a_(b)", False),
        ("2101.00001", False),
    ]
    cited = [(k.basis, k.target_claim) for k in file.links if k.source_paper]
    assert cited == [("argument", claim.id) for claim in file.claims]
    assert "2 cited sources" in converted.losses[0]
    assert converted.losses[1] == "Left out: 1 link that is no web address."


def test_a_reference_to_another_discussion_is_reported():
    assert "lead out of the file" in read("1. a\n1.1. Pro: -> See discussion #4: b").losses[0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "it holds no claims"),
        ("1. a\n1.1.1. Pro: b", r"line 4: 1.1.1. belongs under 1.1."),
        ("1. a\n1.1. Pro: b\n1.1. Con: c", "line 5: 1.1. is the number of line 4"),
        ("1. Pro: a", "line 3: 1. is a Pro with no claim above"),
        ("1. a\n1.1. Pro: b\n1.2. Neutral: c", "line 5: 1.2. says neither"),
        ("1. a\n1.1. Pro: -> See 4.", "line 4: .* names no claim"),
        ("1. a\n1.1. Pro: -> See 1.2.\n1.2. Con: -> See 1.1.", "line 4: .* back to itself"),
        ("1. a\n" + TITLE, "line 4: a second discussion"),
    ],
)
def test_a_fault_is_named(body, message):
    with pytest.raises(Unreadable, match=f"road.txt: {message}"):
        read(body)


def test_a_deep_discussion_needs_no_recursion():
    body = "1. a\n" + "".join(f"{'1.' * depth} Con: c{depth}\n" for depth in range(2, 1102))
    assert len(read(body).file.links) == 1100


@pytest.mark.parametrize(
    "text", ["", "1. One\n2. Two\n1.1. Part", "[a]: b\n  + c", '{"nodes": []}']
)
def test_other_texts_do_not_look_like_kialo(text):
    assert not kialo.looks_like(text)


_pieces = st.sampled_from(
    [
        *("\n1.1. Pro: ", "\n1.2. Con: ", "\n1.1.1. ", "\n2. ", "\n", "-> See 1.1.", "-> See 1."),
        *("[a](", "https://example.org", "https://doi.org/10.1234/", ")", "\\", "\ud800", "%00"),
    ]
)


@given(st.lists(_pieces | st.text(max_size=3), max_size=12).map("".join))
def test_any_text_gives_a_sound_file_or_names_a_line(body):
    try:
        file = read(f"1. {body}").file
    except Unreadable as error:
        outcome = str(error)
    else:
        outcome = native.parse(native.dump(file).encode(), "map")
    assert outcome.startswith("road.txt: line") if isinstance(outcome, str) else outcome == file
