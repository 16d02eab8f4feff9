import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.map.text_wrap import width, wrap


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", []),
        ("bees  can\ncount", ["bees can", "count"]),
        ("WWWWWWW", ["WWWW", "WWW"]),
        ("蜜蜂会数数吗", ["蜜蜂会数", "数吗"]),
        ("蜜蜂会数。", ["蜜蜂会", "数。"]),
        ("e\u0301" * 10, ["e\u0301" * 8, "e\u0301" * 2]),
    ],
)
def test_lines(text, lines):
    assert wrap(text, 10, 48) == lines


@given(st.text())
def test_every_letter_is_kept_within_the_measure(text):
    lines = wrap(text, 14, 90)
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(width(line, 14) <= 90.001 for line in lines)
