import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.citations.references.lists import entries
from corpus.readers import read
from corpus.readers.reading import Hyperlink, Reading

A = "Lee, A. (2020). Counting sheep. Sleep, 3(2), 1-9."
B = "Chen, C., & Doe, J. (2019). Naps at work. Tidal Press."
C = "Ann Lee and Ed Chen. Naps at work, 2015."
D = "SleepCo. Pillow technical report, 2023."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"References\n\n- {A}\n\n- {B}\n\nComments", [("", A), ("", B)]),
        (f"Works cited\n{A}\n{B}", [("", A), ("", B)]),
        (f"Sources\n\n{A} {B}", [("", A), ("", B)]),
        (f"[1] {A} [2] {B}", [("1", A), ("2", B)]),
        (f"Bibliography\n\n[Lee20] {A}\n\nTable 1: Naps in 2020.", [("Lee20", A)]),
        (f"Sources\n\n{A}\n\nhttps://example.org/a", [("", f"{A}\n\nhttps://example.org/a")]),
        (f"References\n\n{B[:11]}\n\n{B[12:]}", [("", f"{B[:11]}\n\n{B[12:]}")]),
        (f"[^a]: See {A[:-1]}; {B}", [("^a", A[:-1]), ("^a", B)]),
        (f"Sources\n\n{A[:-1]}\n— Rest 2001.", [("", f"{A[:-1]}\n— Rest 2001.")]),
        (f"Sources\n\n{C}\n\n{D}", [("", C), ("", D)]),
        ("[^a]: I slept badly in 2020, which was a pity.", []),
        ("Lee et al. (2020) found it.\n\nChen and Doe (2019) did not.", []),
        ("\n\n".join(["NAPS (Lee et al., 2020) 3K questions"] * 4), []),
    ],
)
def test_entries(text, expected):
    found = entries(Reading("text", text))
    assert [(entry.label, text[entry.start : entry.end]) for entry in found] == expected


def test_a_link_gives_the_title_and_the_identifier():
    text = "Further reading\n\nNaps. And more naps, a fine survey"
    link = Hyperlink(17, 36, "https://arxiv.org/abs/2001.01234")
    [entry] = entries(Reading("markdown", text, links=(link,)))
    assert entry.written.title == "Naps. And more naps"
    assert [work.value for work in entry.written.identifiers] == ["2001.01234"]


def test_a_row_of_dashes_stands_for_the_authors_above():
    first, second = entries(
        Reading("text", f"References\n\n{A}\n\n———. (2021). Rest. Tidal Press.")
    )
    assert second.written.authors == first.written.authors != ()


@given(st.lists(st.sampled_from([A, B, "References", "[1] ", "[^a]: ", "- ", "See ", *"\n\n ;,"])))
def test_spans_are_in_order_and_within_the_text(parts):
    text, position = "".join(parts), 0
    for entry in entries(Reading("text", text)):
        assert position <= entry.start < entry.end <= len(text)
        position = entry.end


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("essays/mirage.txt", 25),
        ("papers/pdf/2309.05463.pdf", 35),
        ("papers/pdf/2304.15004.pdf", 39),
        ("papers/pdf/1902.01007.pdf", 47),
        ("papers/pdf/bender2021-stochastic-parrots.pdf", 158),
    ],
)
def test_real_lists_in_one_and_two_columns(shared, path, count):
    assert len(entries(read((shared / path).read_bytes(), path))) == count
