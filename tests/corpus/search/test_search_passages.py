import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.models import Chunk
from corpus.readers.reading import Reading
from corpus.search import chunking, indexing, passages, snippets, terms, word_index
from corpus.search.word_index import postgres
from papers.models import Paper
from papers.services import editing, merging
from tests.support.library import add_file, make_paper, run_jobs

ESSAY = """# Notes on rivers

Otters carry a favourite stone in a fold of skin, and use it to break the shells of mussels.

## References

Lund, A. (2019). Beavers and their dams. Journal of Rivers, 4, 1-9.

Okafor, B. (2021). Herons at dusk. Journal of Rivers, 6, 10-19.
"""
TITLES = ["GPT-4 plays chess", "GPT-3 in 4 steps", "Parsing C++", "Parsing C", "Gödel’s proof"]
TITLES += ["Owls don’t blink", "Don River owls", "Chess plays", "大语言模型", "Generalising"]


def _titles(query, **options):
    return [hit.chunk.paper.title for hit in passages.find(query, **options)]


def test_queries_find_what_they_say(db):
    for title in TITLES:
        make_paper(title)
    for query, titles in {
        "GPT-4": ["GPT-4 plays chess"],
        "c++": ["Parsing C++"],
        "C": ["Parsing C"],
        "Godel": ["Gödel’s proof"],
        "Go\u0308del's": ["Gödel’s proof"],
        "don't": ["Owls don’t blink"],
        "the chess playing": ["Chess plays", "GPT-4 plays chess"],
        "“plays chess”": ["GPT-4 plays chess"],
        '"plays chess': ["Chess plays", "GPT-4 plays chess"],
        "roy proof": ["Gödel’s proof"],
        "语言": ["大语言模型"],
        "generalize": ["Generalising"],
        "owls NOT blink": [],
        "* ( ' \\ : \0": [],
    }.items():
        assert _titles(query) == titles, query

    @given(st.text() | st.text("\"'()*:^-+&|!<>\\%# aORN"), st.booleans())
    def never_fails(query, any_words):
        assert set(_titles(query, any_words=any_words)) <= set(TITLES)

    never_fails()


def test_rare_words_and_titles_count_for_more(db):
    common = [make_paper(f"Field note {n}", abstract="Water and reeds.") for n in range(6)]
    make_paper("Field study", abstract="Otters and reeds.")
    make_paper("Otters study", abstract="Field and reeds.")
    assert _titles("water otters") == []
    assert _titles("water otters", any_words=True)[:2] == ["Otters study", "Field study"]
    assert _titles("reeds", papers=common[:1]) == ["Field note 0"]
    assert _titles("reeds", papers=[]) == _titles("reeds", papers=Paper.objects.none()) == []


def test_the_index_follows_the_library(actor):
    essay = add_file("rivers.md", ESSAY).paper
    [hit] = passages.find("mussels")
    assert hit.chunk.document.text[hit.chunk.start : hit.chunk.end] == hit.chunk.text
    assert _titles("herons", papers=[essay]) == []

    kept = make_paper("Stones")
    merge = merging.pair(actor, kept, essay)
    merging.accept(actor, merge, kept)
    run_jobs()
    assert _titles("mussels") == ["Stones"]
    merging.undo(actor, merge)
    run_jobs()
    assert _titles("mussels") == ["Notes on rivers"]

    kept.refresh_from_db()
    editing.edit(actor, kept, title="Pebbles")
    assert (_titles("pebbles"), _titles('"stones"', papers=[kept])) == (["Pebbles"], [])
    editing.withdraw(actor, kept)
    assert _titles("pebbles") == []

    add_file("two.bib", "@book{a, title={Voles}}\n@book{b, title={Water voles}}")
    before = sorted(Chunk.objects.values_list("paper", "start", "text"))
    assert _titles("voles") == ["Voles", "Water voles"]
    indexing.rebuild()
    run_jobs()
    assert sorted(Chunk.objects.values_list("paper", "start", "text")) == before
    assert _titles("mussels") == ["Notes on rivers"]


@pytest.mark.parametrize("sentence", ["Otters swim far. ", "otters swim far ", "獺"])
def test_a_long_paragraph_is_cut_without_loss(sentence):
    text = (sentence * 1500).strip()
    pieces = [text[start:end] for start, end in chunking.spans(Reading("text", text))]
    assert max(map(len, pieces)) <= 1100
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_figures_are_no_chunk():
    assert chunking.spans(Reading("text", "12\n\n0.31 0.42 0.77 acc 0.18 0.93")) == []


def test_a_snippet_is_escaped_and_marked_where_the_words_meet():
    text = f"Otters. {'Reeds grow. ' * 60}<b>Otters</b> use GPT-4. {'Reeds grow. ' * 60}"
    html = snippets.best(text, terms.parse("otter gpt-4")).html
    assert "&lt;b&gt;<mark>Otters</mark>&lt;/b&gt; use <mark>GPT-4</mark>." in html
    assert (html[0], html[-1]) == ("…", "…")


@given(st.text(" \n\t\xa0aBé\u0301’'s+#-獺"))
def test_a_term_is_placed_where_its_word_stands(text):
    said = terms.of(text)
    placed = list(terms.placed(text, set(said)))
    assert [(place, term) for place, term, _, _ in placed] == list(enumerate(said))
    assert [terms.of(text[start:end]) for _, _, start, end in placed] == [[term] for term in said]


def test_a_phrase_is_marked_only_where_its_words_are_neighbours():
    html = snippets.whole("Otters, not stones. Otters’ stones.", terms.parse('"otter stone"')).html
    assert html == "Otters, not stones. <mark>Otters’ stones</mark>."


def test_withdrawn_papers_crowd_out_no_others(actor, monkeypatch):
    monkeypatch.setattr(word_index, "_SPARE", 1)
    papers = [make_paper(f"Otters {'and more ' * n}") for n in range(6)]
    for withdrawn in range(6):
        matches = word_index.best(terms.parse("otters"), None, 2, False, False)
        assert [match.paper for match in matches] == [p.pk for p in papers[withdrawn:][:2]]
        editing.withdraw(actor, papers[withdrawn])


def test_a_record_of_any_length_is_indexed(db):
    paper = make_paper("Otters")
    words = " ".join(f"{'ж' * 50}{n}" for n in range(12_000))
    entry = word_index.Entry(paper.chunks.get().pk, "Voles", f"{'dam ' * 17_000} weir {words}", "")
    word_index.add([entry])
    assert (_titles("voles dam weir"), _titles("otters")) == (["Otters"], [])


def test_a_large_index_weighs_terms_as_a_small_one_does(db, monkeypatch):
    for n in range(8):
        make_paper(f"Note {n}", abstract="Water and reeds." if n else "Otters and reeds.")
    before = passages.rank("water otters reeds", any_words=True)
    indexing.index_words_afresh()
    monkeypatch.setattr(postgres, "_LARGE", 1)
    after = passages.rank("water otters reeds", any_words=True)
    assert [one.chunk for one in after] == [one.chunk for one in before]
    assert [one.score for one in after] == pytest.approx([one.score for one in before], rel=1e-4)
