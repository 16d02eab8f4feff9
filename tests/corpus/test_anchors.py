import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.anchors import Haystack, context
from cruxcore.text.normalize import fingerprint, letters


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("An eﬀec-\ntive cafe\u0301.", "effective café", ["eﬀec-\ntive cafe\u0301"]),
        ("Owl, fowl, owls, owl.", "owl", ["Owl", "owl"]),
        ("He said “owls hunt.” Then", '"Owls hunt."', ["“owls hunt.”"]),
        ("owls hunt, and", "Owls hunt.", ["owls hunt"]),
        ("rose 15 points", "rose 1.5 points", []),
        ("rose 1.5 points", "rose 15 points", []),
        ("rose 1.5 points", "5 points", []),
        ("rose 1.5 points", "rose 1", []),
        ("was 3 degrees", "-3 degrees", []),
        ("was -3 degrees", "3 degrees", []),
        ("was -3 degrees", "was 3 degrees", []),
        ("was −3 degrees", "-3 degrees", ["−3 degrees"]),
        ("p > .05", "p < .05", []),
        ("p ≤ .05", "p<=.05", ["p ≤ .05"]),
        ("an IL-\n6 test of 1,000", "IL-6 test of 1000", ["IL-\n6 test of 1,000"]),
        ("我们认为猫头鹰会思考", "猫头鹰", ["猫头鹰"]),
        ("owls ...", "...", []),
    ],
)
def test_find(text, quote, found):
    assert [text[a:b] for a, b in Haystack(text).find(quote)] == found


@pytest.mark.parametrize("quote", ["Owls hunt at night.", "“Bats fly!”", "It rose 5%."])
def test_a_fingerprint_gives_the_words_with_their_punctuation(quote):
    text = "Fowls hunt at night. " * 20 + "Owls hunt at night. “Bats fly!” It rose 5%. So"
    assert [text[a:b] for a, b in Haystack(text).find_fingerprint(fingerprint(quote))] == [quote]


@pytest.mark.parametrize("broken", ["", "0:ab", "owl", "-4:ab", "4:ab"])
def test_a_broken_fingerprint_finds_nothing(broken):
    assert Haystack("Owls hunt.").find_fingerprint(broken) == []


RENTS = "In Oslo rents rose 5%. In Rome rents rose 5%."
WILL = "Some say that free will exists in every one of us, and they vote."


@pytest.mark.parametrize(
    ("old", "quote", "new", "state", "words"),
    [
        (RENTS, "rents rose 5%", "In Rome rents rose 5%.", "orphaned", ""),
        (RENTS, "In Oslo rents rose 5%.", "In Rome rents rose 5%.", "orphaned", ""),
        (
            f"Look. {RENTS} Why?",
            "rents rose 5%",
            "Look. In Rome rents rose 5%. Why?",
            "orphaned",
            "",
        ),
        (RENTS, "rents rose 5%", f"News. {RENTS}", "exact", "rents rose 5%"),
        (
            WILL,
            "free will exists",
            WILL.replace(" will ", "  will\n"),
            "exact",
            "free  will\nexists",
        ),
        (WILL, "ree wil", f"So. {WILL}", "exact", "ree wil"),
        (WILL, "free will exists", "Few deny free will exists.", "review", "free will exists"),
        (WILL, "free will exists", f"{WILL} {WILL}", "review", "free will exists"),
        (
            WILL,
            WILL,
            WILL.replace("that", "that no"),
            "review",
            WILL.replace("that", "that no")[:-1],
        ),
        (WILL, "Some say", WILL.replace("Some", "Not some"), "review", "some say"),
        (WILL, "free will exists", "Owls hunt.", "orphaned", ""),
    ],
)
def test_reanchor(old, quote, new, state, words):
    start = old.index(quote)
    anchored = Haystack(new).reanchor(quote, *context(old, start, start + len(quote)))
    assert (anchored.state, new[anchored.start : anchored.end]) == (state, words)


@given(st.text("ab1 .-ﬁé\u0301½“\n", max_size=300), st.text("ab1 .-ﬁ", max_size=12))
def test_offsets_are_true(text, quote):
    haystack = Haystack(text)
    assert all(letters(text[a:b]) == letters(quote) for a, b in haystack.find(quote))
    _, start, end = haystack.reanchor(quote + text[5:25], "a", "b")
    assert 0 <= start <= end <= len(text)
