import pytest

from corpus import readers


def read(front):
    return readers.read(f"+++\n{front}\n+++\nOwls hunt.".encode(), "pasted")


@pytest.mark.parametrize(
    ("front", "title", "authors", "date"),
    [
        (
            'title = "Owls"\nauthor = "Mia Roy"\ndate = 2024-05-03',
            "Owls",
            ("Mia Roy",),
            (2024, 5, 3),
        ),
        ("Title = 1984\ndate = 2024-05-03T23:10:00-08:00", "1984", (), (2024, 5, 3)),
        (
            'authors = ["Mia Roy", "Ito"]\npublishDate = "2024-05"',
            None,
            ("Mia Roy", "Ito"),
            (2024, 5),
        ),
        ('[extra]\nauthor = "Mia Roy"\ntitle = "A menu"', None, ("Mia Roy",), ()),
        ('[taxonomies]\nauthors = ["Mia Roy"]', None, ("Mia Roy",), ()),
        ('# Who\n[params.author]\nname = "Mia Roy"', None, ("Mia Roy",), ()),
        ('title = "Owls\nauthors = ["Ito"]\ndate = 2024-05-03', "Owls", ("Ito",), (2024, 5, 3)),
    ],
)
def test_toml(front, title, authors, date):
    reading = read(front)
    assert (reading.title, reading.authors, reading.date) == (title, authors, date)
    assert reading.text == "Owls hunt."


def test_broken_toml_loses_no_text():
    assert read('title = "Owls"\nBats hunt.').text == "Bats hunt.\n\nOwls hunt."
    assert readers.read(b'+++\ntitle = "Owls"\n\nBats hunt.', "a.md").text.endswith("Bats hunt.")
