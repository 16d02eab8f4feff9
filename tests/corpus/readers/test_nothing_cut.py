import pytest

from corpus.readers import markdown, web
from papers.catalogues import markup
from tests.support.library import add_file

TITLE = "The <bos> token, <s> and List<T>"


@pytest.mark.parametrize(
    "form", ['<img src="data:image/png;base64,{}">', "<script>{}</script>", "<!--{}-->", "<button>"]
)
def test_a_page_goes_on_past_whatever_is_large_or_unclosed(form):
    body = f"<p>Before it.</p>{form.format('A' * 11_000_000)}<p>After it.</p>"
    assert web.read(f"<html><body>{body}", "").text == "Before it.\n\nAfter it."


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (TITLE, TITLE),
        ("The &lt;bos&gt; token in <i>Mus</i>", "The <bos> token in Mus"),
        ("Pair<A> and Map<B> <think>aloud</think>", "Pair<A> and Map<B> <think>aloud</think>"),
        (
            "<jats:italic>Mus</jats:italic> <SUP>2</SUP> <sc>dna</sc><br>of <i>one",
            "Mus 2 dna of one",
        ),
        ('<span class="nocase">pH</span> <named-content>x</named-content>', "pH x"),
    ],
)
def test_a_title_loses_only_real_markup(written, plain):
    assert markup.plain(written) == markup.plain(markup.inline(written)) == plain


def test_a_heading_keeps_what_is_no_element():
    title = "The <bos> token in <i>List</i><T>"
    assert markdown.read(f"# {title}\n\nText.").title == "The <bos> token in List<T>"
    assert web.read(f"<html><h1>{title}</h1><p>Text.", "").title == "The <bos> token in List<T>"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.bib", f"@book{{a, title={{{TITLE}}}}}"),
        ("a.ris", f"TY  - BOOK\nTI  - {TITLE}\nER  - \n"),
        ("a.json", f'[{{"id": "a", "type": "book", "title": "{TITLE}"}}]'),
        ("a.html", f"<html><title>{TITLE}</title><p>Text."),
    ],
)
def test_a_stored_title_keeps_its_brackets(api, name, content):
    add_file(name, content)
    assert [paper["title"] for paper in api.get("/api/v1/papers/").json()["results"]] == [TITLE]
