import pytest

from corpus.citations import review
from corpus.ingest import add_source, private_drafts
from corpus.services import files
from cruxcore.history.log import Actor, writing
from papers.models import Paper
from papers.services import privacy
from tests.support.library import add_file, run_jobs
from tests.support.prose import paragraph, prose

CITES = "This rests on arXiv:2101.00001.\n\n"
GRANT = prose("grant") + CITES
PASSAGE = paragraph("published", 8)


@pytest.fixture(autouse=True)
def works(catalogue, db):
    catalogue.add_preprint("2101.00001", "How owls hear", ["Mia Roy"])


def queue(name, text, library_only=False):
    stored = files.store(text.encode())
    return add_source.add_file(Actor("owner"), name, stored, library_only=library_only)


def add(name, text, library_only=False):
    source = queue(name, text, library_only)
    run_jobs()
    source.refresh_from_db()
    return source


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("grant-v2.md", GRANT + "One more line."),
        ("other.html", f"<html><h1>Retitled</h1><p>{GRANT}"),
        ("excerpt.txt", paragraph("grant 4") + "\n\n" + CITES),
        ("quoting.md", f"> {paragraph('grant 4')}\n\n{CITES}"),
        ("thesis.txt", prose("thesis", 60) + prose("grant", 4) + CITES),
    ],
    ids=lambda value: value[:12],
)
@pytest.mark.parametrize("order", ["later", "same batch, after", "same batch, before"])
def test_what_shares_much_with_a_private_draft_sends_nothing(catalogue, name, text, order):
    if order == "later":
        add("grant.md", GRANT, True)
    with writing():
        if order.endswith("after"):
            queue("grant.md", GRANT, True)
        source = queue(name, text)
        if order.endswith("before"):
            queue("grant.md", GRANT, True)
    run_jobs()
    source.refresh_from_db()
    assert (source.paper.private, source.paper.library_only) == (True, True)
    assert "the private draft grant" in source.notice
    assert not catalogue.requests


def test_it_reaches_earlier_texts_and_earlier_versions(actor):
    earlier, unrelated = add("old.txt", prose("grant", 5)).paper, add("x.txt", prose("x")).paper
    grant = add("grant.md", GRANT, True)
    assert f"Now private too, for sharing much of its text: {earlier.citekey}." in grant.notice
    assert (privacy.is_private(earlier), privacy.is_private(unrelated)) == (True, False)
    add_source.add_version(actor, grant.paper, "rewrite.txt", files.store(prose("new").encode()))
    run_jobs()
    assert add("cut.txt", paragraph("grant 8")).paper.private

    copy = add("y.txt", prose("x", 5)).paper
    review.set_library_only(actor, unrelated, True)
    assert privacy.is_private(copy)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("grant.md", "> {}"),
        ("grant.txt", "As Roy says, “{}”"),
        ("grant.txt", 'As Roy says, "{}"'),
        ("grant.html", "<blockquote>{}</blockquote>"),
        ("grant.tex", "\\begin{{quote}}{}\\end{{quote}}"),
    ],
)
def test_quoting_what_the_draft_quotes_is_not_private(name, form):
    add(name, GRANT + form.format(PASSAGE), True)
    note = add("note.txt", f"{PASSAGE}\n\n{CITES}").paper
    assert (note.private, note.citations.get().state) == (None, "resolved")


def test_nor_is_an_unmarked_quote_of_a_paper_in_the_library():
    head = "<html><meta name='citation_doi' content='10.5555/a.1'><p>"
    add("grant.txt", GRANT + PASSAGE, True)
    assert not add("paper.html", head + prose("paper") + PASSAGE).paper.private
    assert not add("note.txt", f"{PASSAGE}\n\n{CITES}").paper.private


def test_a_text_added_under_the_setting_stays_private_without_it(settings, catalogue):
    settings.LIBRARY_ONLY = True
    grant = add_file("grant.md", GRANT).paper
    add_file("paper.html", f"<html><meta name='citation_doi' content='10.5555/a.1'><p>{PASSAGE}")
    settings.LIBRARY_ONLY = False
    assert list(Paper.objects.filter(privacy.private())) == [grant]
    assert add_file("grant.md", GRANT + "One more line.").paper.library_only
    assert not catalogue.requests


def test_only_private_texts_are_read_for_a_new_one(monkeypatch):
    for name in "abcd":
        add(f"{name}.txt", prose(name), name == "a")
    read, wording = [], private_drafts.Wording
    monkeypatch.setattr(private_drafts, "Wording", lambda t: read.append(t) or wording(t))
    add("e.txt", prose("e"))
    add("f.txt", prose("f"), True)
    assert sorted(read) == sorted(prose(name).strip() for name in "aef")
