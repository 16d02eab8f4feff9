import pytest

from corpus.services import documents, passages
from cruxcore.errors import Invalid
from cruxcore.text import normalize
from tests.support.library import add_file, make_paper
from tests.support.pdfs import make_pdf

FILLER = " ".join(f"Line {n} of this long report is about the weather." for n in range(20))
RENTS = "In Oslo rents rose 5%. In Rome rents rose 5%."


def test_a_quote_is_stored_as_the_text_has_it(actor):
    paper = add_file("a.pdf", make_pdf(["A first page.", "Owls don’t turn their eyes."])).paper
    passage = passages.quote(actor, paper, "owls don't  turn their eyes")
    assert (passage.quote, passage.page) == ("Owls don’t turn their eyes", 2)
    assert passages.mark(actor, passage.document, passage.start, passage.end) == passage


def test_an_abstract_can_be_quoted_and_the_quote_follows_into_the_full_text(actor):
    title = "How barn owls locate prey in the dark"
    paper = make_paper(title, abstract="Owls hear the mouse before they see it.")
    passage = passages.quote(actor, paper, "Owls hear the mouse before they see it.")
    assert not paper.has_full_text
    add_file("a.pdf", make_pdf([paper.abstract], title))
    passage.refresh_from_db()
    assert (passage.state, passage.page) == ("exact", 1)


@pytest.mark.parametrize("words", ["Owls do not hear", "", "…", "wls hea"])
def test_words_that_are_not_there_are_refused(actor, words):
    with pytest.raises(Invalid, match="not in the text"):
        passages.quote(actor, add_file("a.txt", "Owls hear well, and bats do too.").paper, words)


@pytest.mark.parametrize(("start", "end"), [(-1, 3), (3, 3), (0, 999), (4, 5)])
def test_offsets_must_hold_some_words(actor, start, end):
    document = documents.current(add_file("a.txt", "Owls hear well, and bats do too.").paper)
    with pytest.raises(Invalid):
        passages.mark(actor, document, start, end)


@pytest.mark.parametrize(
    ("revised", "state"),
    [
        (f"A new opening.\n\n{FILLER} {RENTS}", "exact"),
        (f"{FILLER} In Rome rents rose 5%.", "orphaned"),
    ],
    ids=["moved", "deleted"],
)
def test_a_passage_follows_a_new_text_only_to_the_same_place(actor, revised, state):
    paper = add_file("rents.txt", f"{FILLER} {RENTS}").paper
    passage = passages.quote(actor, paper, "rents rose 5%")
    add_file("rents.txt", revised)
    passage.refresh_from_db()
    assert (passage.state, passage.document.current) == (state, state == "exact")
    assert passage.document.text[: passage.end].endswith("In Oslo rents rose 5%")


def test_a_fingerprint_gets_its_words_when_the_text_arrives(actor):
    paper = add_file("rents.txt", FILLER).paper
    passage = passages.expect(
        actor, paper, fingerprint=normalize.fingerprint("In Rome rents rose 5%")
    )
    add_file("rents.txt", f"{FILLER} {RENTS}")
    passage.refresh_from_db()
    assert (passage.state, passage.quote) == ("exact", "In Rome rents rose 5%.")
