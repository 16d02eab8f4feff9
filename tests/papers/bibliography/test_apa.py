import pytest

from papers.bibliography import apa
from papers.bibliography.entry import Entry
from papers.names import split_name
from papers.record import Record


def work(title, *authors, date=(2022,), kind="book", **csl):
    csl |= {"type": kind, "title": title, "author": [split_name(name) for name in authors]}
    return Entry(title, Record(csl | {"issued": {"date-parts": [date]}}))


IN = {"container-title": "Wings", "page": "3-9"}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (
            work("Why?", "Jean-Paul de Roy", "Tom R. Hale Jr.", kind="article-journal", **IN),
            "de Roy, J.-P., & Hale, T. R., Jr. (2022). Why? *Wings*, 3–9.",
        ),
        (
            work("Owls", "Mia Roy", kind="chapter", editor=[split_name("Ken Ito")], **IN),
            "Roy, M. (2022). Owls. In K. Ito (Ed.), *Wings* (pp. 3–9).",
        ),
        (
            work("Owls", "Owl Society", publisher="Owl Society", edition="2", DOI="10.1/a"),
            "Owl Society. (2022). *Owls* (2nd ed.). https://doi.org/10.1/a",
        ),
        (work("Owls", DOI="10.1/<3>2.0.co;2-#"), "https://doi.org/10.1/%3C3%3E2.0.co;2-%23"),
        (work("Owls", "Mia Roy", kind="article", publisher="arXiv"), "(2022). *Owls*. arXiv."),
        (work("Owls", kind="webpage", date=(2022, 3, 4)), "*Owls*. (2022, March 4)."),
        (
            work("Owls", *["Mia Roy"] * 20, "Ken Ito", date=()),
            "Roy, M., " * 19 + ". . . Ito, K. (n.d.). *Owls*.",
        ),
    ],
)
def test_a_reference(entry, expected):
    [(_, reference)] = apa.references([entry])
    assert apa.as_markdown(reference).endswith(expected)


def test_the_order_and_the_year_letters():
    works = [work("A wren", "Mia Roy"), work("Owls", "Mia Roy"), work("Zoo", "Mia Roy", date=())]
    assert "".join(apa.write([*works, work("The jay")])).split("\n\n")[:-1] == [
        "The jay. (2022).",
        "Roy, M. (n.d.). Zoo.",
        "Roy, M. (2022a). Owls.",
        "Roy, M. (2022b). A wren.",
    ]
