import pytest

from cruxmap.pages.views.library.table_remnants import looks
from cruxmap.pages.views.library.text_html import typeset


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["Mass", "Otter 1.2 3.4 5.6 7.8 9.0 1.2 3.4", "So it is."], ["scrap", "row-of-table"]),
        (["A short line alone", "It ends."], []),
        (["It rained.", "It poured."], []),
    ],
)
def test_only_what_is_not_prose_is_set_small(paragraphs, expected):
    text = "\n\n".join(paragraphs)
    assert list(looks(text, typeset(text)).values()) == expected
