import pytest

from corpus.readers import markdown, web, word
from tests.corpus.readers.test_word import ITEM, docx, p, r


def headings(reading):
    return [(reading.text[start:end], level) for start, end, level in reading.sections]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**Ears**", [("Ears", 2)]),
        ("### Owls\n\n__Why *ears*__:", [("Owls", 3), ("Why ears:", 4)]),
        ("## **Ears**", [("Ears", 2)]),
        ("<b>Ears</b>", [("Ears", 2)]),
        ("**References**\n\n**Books**", [("References", 2), ("Books", 3)]),
        ("**Ears** matter", []),
        ("**Ears** and **eyes**", []),
        ("**Owls listen. Bats call.**", []),
        (f"**{'very ' * 16}long**", []),
        ("- **Ears**\n- **Eyes**\n\n> **Quiet**", []),
        ("**Figure 2**\n\n**By Mia Roy**", []),
    ],
)
def test_markdown(source, expected):
    assert headings(markdown.read(f"{source}\n\nOwls hunt.")) == expected


def test_web_page():
    prose = "<p>Owls find voles under the snow by the small sounds that they make there.</p>"
    page = (
        f"<article>{prose}<p><strong>Ears</strong></p>{prose}"
        f"<p><span style='font-weight:700'>Eyes</span></p>{prose}</article>"
    )
    assert headings(web.read(page, "")) == [("Ears", 2), ("Eyes", 2)]


def test_word():
    body = (
        p(r("Two ea", "<b/>"), r("rs", "<b/><i/>"))
        + p(r("Not bold", '<b val="0"/>'))
        + p(r("An item", "<b/>"), look=ITEM)
        + p(r("Owls hunt."))
    )
    assert headings(word.read(docx(body))) == [("Two ears", 2)]
