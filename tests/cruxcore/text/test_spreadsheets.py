import pytest

from cruxcore.text.spreadsheets import cell


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", "\r=1", "  =1", "＝1", "- a point", "-1\n=1"]
)
def test_a_formula_is_kept_as_text(text):
    assert cell(text) == f"'{text}"


@pytest.mark.parametrize(
    ("value", "text"),
    [(None, ""), (-3, "-3"), ("-0.5", "-0.5"), (-1e-9, "-1e-09"), ("a=b", "a=b"), (True, "True")],
)
def test_anything_else_is_left_alone(value, text):
    assert cell(value) == text
