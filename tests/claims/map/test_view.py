from urllib.parse import parse_qsl

import pytest

from claims.map.view import View


@pytest.mark.parametrize(
    "view",
    [
        View(),
        View(7),
        View(None, {}, frozenset({("r3", 8)}), "a/b&c", "open", "rebuts", 4),
        View(7, {"r3": 5, "p": 24, "u9": 0}),
    ],
)
def test_a_view_survives_its_address(view):
    assert View.read(dict(parse_qsl(view.address()[1:]))) == view


@pytest.mark.parametrize("focus", ["", "x", "-1", "²", "9" * 5000])
def test_unreadable_parts_are_passed_over(focus):
    assert View.read({"focus": focus, "show": "r1.-2_r2.5_r3._"}) == View(None, {"r2": 5})
