import pytest

from corpus.models import Document, Passage
from corpus.readers import pdf
from corpus.readers.pdf import printed
from corpus.readers.reading import Highlight
from corpus.services import passages
from tests.support.library import add_file
from tests.support.marked_pdfs import highlighted
from tests.support.pdfs import make_pdf

PAGES = ["Otters keep a stone. Voles do not.", "At dawn it rained. By dusk it rained again."]
PLAIN = make_pdf(PAGES, title="Stones and the Animals That Keep Them")


@pytest.mark.parametrize("kind", ["Highlight", "Underline", "Squiggly"])
def test_the_marked_occurrence_is_read_with_its_comment(kind):
    reading = pdf.read(highlighted(PLAIN, "it rained", "Où?\r\n🦦", kind, page=1, occurrence=1))
    start = reading.text.rindex("it rained")
    assert reading.highlights == (Highlight(start, start + 9, "Où?\n🦦"),)


def test_a_thin_strip_marks_short_and_tall_letters_alike():
    reading = pdf.read(highlighted(PLAIN, "Otters keep a stone.", strip=(5, 9)))
    assert [reading.text[s:e] for s, e, _ in reading.highlights] == ["Otters keep a stone."]


def test_struck_out_words_are_no_highlight():
    assert pdf.read(highlighted(PLAIN, "Voles", kind="StrikeOut")).highlights == ()


def test_a_pdf_without_annotations_is_opened_once(monkeypatch):
    monkeypatch.setattr(printed, "opened", None)
    assert pdf.read(PLAIN).highlights == ()


def test_a_highlighted_copy_brings_its_highlights_once(db):
    paper = add_file("stones.pdf", PLAIN).paper
    marked = highlighted(PLAIN, "Otters keep a stone.", "Which otters?")
    more = highlighted(marked, "At dawn", page=1)
    added = [add_file("copy.pdf", data) for data in (marked, marked, more, marked)]
    assert [(s.paper, s.already_there) for s in added] == [(paper, n % 2 == 1) for n in range(4)]
    assert list(Passage.objects.filter(highlighted=True).values_list("quote", "comment")) == [
        ("Otters keep a stone.", "Which otters?"),
        ("At dawn", ""),
    ]
    assert Document.objects.count() == 1


def test_a_very_long_highlight_is_kept_in_pieces(actor):
    document = add_file("long.txt", "Otters play all day. " * 400).paper.documents.get()
    passages.take_highlights(actor, document, [Highlight(0, len(document.text), "")])
    assert " ".join(passage.quote for passage in document.passages.all()) == document.text
