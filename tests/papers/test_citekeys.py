import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from papers.citekeys import propose
from papers.names import split_name


def work(author, year, title):
    return {"author": [split_name(author)], "issued": {"date-parts": [[year]]}, "title": title}


@pytest.mark.parametrize(
    ("author", "year", "title", "key"),
    [
        ("Mia Roy", 2020, "On the Quiet Owls", "roy2020quiet"),
        ("Mia Roy", 2003, "J. B. Hale's Owls", "roy2003hale"),
        ("Eva von Müller", 2020, "<i>Homo</i> again", "vonmuller2020homo"),
        ("The Owl Team", 2021, r"$\alpha$ Wings", "owlteam2021wings"),
        ("陈, 静", 2020, "", "chen2020"),
        ("Mia Roy", None, "Quiet owls at night", "roy-quiet-owls"),
        ("", 2020, "Quiet owls", "quiet-owls-2020"),
        ("", None, "how-owls-came", "owls-came"),
        ("", None, "To Do", "to-do"),
        ("", None, "?!", "untitled"),
    ],
)
def test_keys(author, year, title, key):
    assert propose(work(author, year, title)) == key


@given(st.text(), st.none() | st.integers(), st.text() | st.just("x" * 200))
def test_keys_are_always_safe(author, year, title):
    key = propose(work(author, year, title))
    assert re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", key)
    assert len(key) <= 60
