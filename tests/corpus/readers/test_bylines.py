import pytest

from corpus.readers import bylines


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("3rd September 2024", (2024, 9, 3)),
        ("Sept. 3, 2024", (2024, 9, 3)),
        ("Jan. 2024", (2024, 1)),
        ("Tuesday, 3 September 2024", (2024, 9, 3)),
        ("Tue, 03 Sep 2024 10:00:00 GMT", (2024, 9, 3)),
        ("September 3, 2024 at 9:00", (2024, 9, 3)),
        ("2024-09-03T10:00:00+02:00", (2024, 9, 3)),
        ("Summer 2024 in review", ()),
    ],
)
def test_date(written, date):
    assert bylines.date(written) == date
