import textwrap

import pytest

from corpus import readers
from corpus.readers import plain

PROSE = (
    "Owls hunt at night, when the mice that they live on come out to feed. Their feathers are "
    "soft, so that Mia Roy could not hear one pass a metre above her head. Bats manage "
    "the same darkness by shouting at it, and listening with care for whatever comes back."
)


def paragraphs(text):
    return [block.replace("\n", " ") for block in plain.read(text).text.split("\n\n")]


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100, 1000])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_wrapping_makes_no_difference(width, gap):
    blocks = ["On Owls", PROSE, "Night flight", f"{PROSE} {PROSE}"]
    wrapped = [textwrap.fill(block, width) for block in blocks]
    assert paragraphs(gap.join(wrapped)) == blocks


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Sources\n-\nRoy, M. (2020). Owls of the\nNorth.\nhttps://a.org/1 -\nIto, K. (2021).\n"
            "Bats. -\nAbe, J. (2019). Mice.\nhttps://a.org/2 - Berg, A. (2018). Cats.",
            [
                "Sources",
                "- Roy, M. (2020). Owls of the North. https://a.org/1",
                "- Ito, K. (2021). Bats.",
                "- Abe, J. (2019). Mice. https://a.org/2",
                "- Berg, A. (2018). Cats.",
            ],
        ),
        ("1. Owls hunt\n   Mice\n2. Bats fly", ["1. Owls hunt Mice", "2. Bats fly"]),
        (
            "Roy, M. (2020). Owls of the far north and the\n"
            "    mice they eat. Oslo: Nord Press, 2020.\n"
            "Ito, K. (2021). Bats.",
            [
                "Roy, M. (2020). Owls of the far north and the mice they eat. "
                "Oslo: Nord Press, 2020.",
                "Ito, K. (2021). Bats.",
            ],
        ),
        (
            "Study 4: How Owls Find Their Way Home in the Dark of Winter\nvan Dijk, 2020",
            ["Study 4: How Owls Find Their Way Home in the Dark of Winter", "van Dijk, 2020"],
        ),
        (f"{PROSE}\nsoft wings\nlarge eyes", [PROSE, "soft wings", "large eyes"]),
    ],
)
def test_lists_give_a_paragraph_for_each_entry(text, expected):
    assert paragraphs(text) == expected


@pytest.mark.parametrize(
    ("opening", "title", "authors", "date"),
    [
        (
            "On Owls\nBy Mia Roy and Jan de Wit\n3 May 2024",
            "On Owls",
            ("Mia Roy", "Jan de Wit"),
            (2024, 5, 3),
        ),
        ("Do owls think?\nBy the light of the moon", "Do owls think?", (), ()),
        ("on owls\n=======", "on owls", (), ()),
        ("Introduction", None, (), ()),
        ("I like owls.", None, (), ()),
    ],
)
def test_only_what_the_opening_says(opening, title, authors, date):
    reading = plain.read(f"{opening}\n{PROSE}")
    assert (reading.title, reading.authors, reading.date) == (title, authors, date)


def test_headings_and_links():
    lines = [PROSE, "2. Night flight", "Roy et al., 2020", PROSE, "2.1 Wings", "They need:", "Air"]
    reading = plain.read("\n".join([*lines, "References", "(See https://a.org/Owl_(bird))."]))
    headings = [(reading.text[a:b], level) for a, b, level in reading.sections]
    assert headings == [("2. Night flight", 2), ("2.1 Wings", 3), ("References", 2)]
    [(start, end, url)] = reading.links
    assert reading.text[start:end] == url == "https://a.org/Owl_(bird)"


def test_the_sample_essays_lose_no_word_and_gain_no_title(shared):
    titled = []
    for path in sorted((shared / "essays").glob("*.txt")):
        reading = readers.read(path.read_bytes(), path.name)
        assert reading.text.split() == path.read_text(encoding="utf-8").split()
        titled += [path.stem] if reading.title else []
    assert titled == ["mirage", "twenty-papers"]


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("Owls hunt.", "They count the pellets of ten Barn Owls over a winter"),
        ("Owls hunt. How many voles does one eat?", "1200 Voles"),
        ("Owls hunt.", "As my old teacher of zoology used to put it: LISTEN"),
        (f"Three tests:\n\nCounted {'the voles and ' * 9}mice", "Counted the Owls"),
    ],
)
def test_a_sentence_an_answer_or_an_item_is_not_a_heading(before, line):
    assert not plain.read(f"It was night.\n\n{before}\n\n{line}\n\nThat was all.").sections
