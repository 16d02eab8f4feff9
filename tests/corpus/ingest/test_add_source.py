import pytest

from corpus.citations import report
from corpus.ingest import add_source, progress
from corpus.models import Citation, Document
from corpus.services import documents, files
from cruxcore.history.log import writing
from cruxcore.history.models import Event
from cruxcore.jobs import runner
from papers.models import Paper
from papers.services import editing
from tests.support.library import add_file, make_paper, run_jobs
from tests.support.pdfs import make_pdf

OWLS = "How barn owls locate prey in the dark"
PDF = make_pdf(["Barn owls strike in total darkness.", "Their ears sit at two heights."], OWLS)
ESSAY = (
    "Nobody sees a mouse at midnight. Yet owls catch them (arXiv:2101.00001). "
    "Bats manage it another way, as doi:10.5555/bat.1 describes at length.\n"
)


@pytest.fixture(autouse=True)
def works(catalogue, db):
    catalogue.add_preprint("2101.00001", OWLS, ["Mia Roy"], abstract="They listen.", pdf=PDF)
    catalogue.add_preprint("2101.00002", "Moths that jam sonar", ["Ken Ito"], abstract="Clicks.")
    catalogue.add_article("10.5555/bat.1", "Echoes in caves", ["Eva Berg"], 1999)


def asked(catalogue, service):
    return [request for request in catalogue.requests if request.service == service]


def test_an_essay_brings_in_what_it_cites_with_the_sentence_and_the_text():
    essay = add_file("night_hunters.txt", ESSAY).paper
    assert (essay.title, essay.kind, essay.authors) == ("Night hunters", "essay", [])
    owls, bats = report.of(essay)
    assert owls["sentence"] == "Yet owls catch them (arXiv:2101.00001)."
    assert (owls["state"], owls["paper"]["title"]) == ("resolved", OWLS)
    assert (bats["doi"], bats["paper"]["title"]) == ("10.5555/bat.1", "Echoes in caves")
    document = documents.current(Paper.objects.get(title=OWLS))
    assert document.page_at(document.text.index("Their ears")) == 2
    assert files.load(document.file_hash) == PDF


def test_an_identifier_behind_a_link_counts():
    essay = add_file(
        "a.md", "Owls [hear well](https://arxiv.org/abs/2101.00001v2), they say."
    ).paper
    [citation] = report.of(essay)
    assert (citation["text"], citation["paper"]["title"]) == ("hear well", OWLS)


def test_essays_added_together_share_one_request(actor, catalogue):
    with writing():
        for n in (1, 2):
            text = f"Essay number {n} relies on arXiv:2101.0000{n}, and on nothing else."
            add_source.add_file(actor, f"{n}.txt", files.store(text.encode()))
    run_jobs()
    assert len([r for r in asked(catalogue, "arxiv") if r.params.get("id_list")]) == 1
    assert Citation.objects.filter(state="resolved").count() == 2


def test_a_paper_appears_before_its_pdf(actor):
    add_source.add_identifier(actor, "2101.00001")
    runner.run_next()
    paper = Paper.objects.get()
    assert (paper.citekey, paper.title, paper.full_text) == ("roy2021barn", OWLS, "pending")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_adding_the_same_thing_again_changes_nothing(actor, catalogue, encoding):
    essay = add_file("night.txt", ESSAY).paper
    before = (Event.objects.count(), len(catalogue.requests), report.of(essay))
    again = add_file("renamed.txt", ESSAY.replace("\n", "\r\n").encode(encoding))
    others = [
        add_source.add_identifier(actor, "arxiv.org/abs/2101.00001v3"),
        add_file("x.pdf", PDF),
    ]
    assert again.paper == essay
    assert all(source.already_there for source in [again, *others])
    assert (Event.objects.count(), len(catalogue.requests), report.of(essay)) == before


def test_a_second_run_keeps_the_title_that_a_person_gave(actor):
    essay = add_file("night.txt", ESSAY).paper
    editing.edit(actor, essay, title="Hunting blind")
    assert add_file("night.txt", ESSAY + "\nA new last thought.").paper.title == "Hunting blind"


def test_a_revised_essay_is_a_new_text_but_a_namesake_is_a_new_essay():
    essay = add_file("draft.txt", ESSAY).paper
    assert add_file("draft.txt", ESSAY + "\nMoths fight back (arXiv:2101.00002).").paper == essay
    assert len(report.of(essay)) == 3
    assert essay.documents.count() == 2
    assert add_file("draft.txt", "Whales sing to each other across whole oceans.").paper != essay


def test_a_pdf_joins_the_record_with_its_title():
    paper = make_paper(OWLS, doi="10.5555/owl.1")
    assert add_file("download (3).pdf", PDF).paper == paper


def test_a_missing_pdf_leaves_a_usable_paper(actor):
    add_source.add_identifier(actor, "2101.00002")
    run_jobs()
    paper = Paper.objects.get()
    assert (paper.abstract, paper.full_text) == ("Clicks.", "missing")
    assert not progress.since(None).held_up


@pytest.mark.parametrize("fault", [429, 406, 503, "html", "cut"])
def test_a_catalogue_that_is_down_leaves_the_look_up_pending(catalogue, fault):
    for service in ("arxiv", "datacite"):
        catalogue.fail(service, fault)
    essay = add_file("night.txt", ESSAY).paper
    owls, bats = report.of(essay)
    assert (owls["state"], owls["findings"], bats["state"]) == ("pending", [], "resolved")
    assert "arXiv" in progress.since(None).held_up[0].message

    progress.retry()
    run_jobs()
    assert report.of(essay)[0]["state"] == "resolved"


def test_offline_nothing_is_sent(actor, catalogue, settings):
    settings.OFFLINE = True
    source = add_source.add_identifier(actor, "2101.00001")
    essay = add_file("night.txt", ESSAY).paper
    assert [citation["state"] for citation in report.of(essay)] == ["pending", "pending"]
    assert progress.outcome(source) == (source.paper, "")
    assert not catalogue.requests


def test_an_identifier_that_does_not_exist_is_an_error_and_leaves_no_paper(actor):
    source = add_source.add_identifier(actor, "2101.09999")
    run_jobs()
    source.refresh_from_db()
    assert "arXiv:2101.09999: not found" in progress.outcome(source)[1]
    assert not Paper.objects.listed().exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "empty"),
        ("photo.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "image"),
        ("locked.pdf", make_pdf(["Secret."], password="x"), "password"),
        ("cut.pdf", PDF[:300], "cut.pdf: "),
    ],
    ids=["empty", "binary", "encrypted", "broken"],
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_goes_on(actor, name, content, cause):
    bad = add_source.add_file(actor, name, files.store(content))
    good = add_file("night.txt", ESSAY)
    bad.refresh_from_db()
    assert bad.error.startswith(name)
    assert cause in bad.error
    assert good.paper.has_full_text


def test_nul_is_cleaned_before_anything_is_stored():
    essay = add_file("a\0b.txt", "Plain words, alpha\0beta, cite arXiv:2101.00002 here.").paper
    citation, text = essay.citations.get(), Document.objects.get(paper=essay).text
    assert "\0" not in text + essay.title
    assert text[citation.start : citation.end] == "arXiv:2101.00002"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            "2101.00001, 2101.00002\ndoi: 10.5555/bat.1",
            ["2101.00001", "2101.00002", "doi: 10.5555/bat.1"],
        ),
        ("- 2101.00001\n- 21O1.2", ["2101.00001", "21O1.2"]),
        ("Owls hear well, says 2101.00001.", ["Owls hear well says 2101 00001"]),
    ],
)
def test_pasted_text_is_a_list_of_identifiers_or_else_an_essay(actor, text, names):
    assert [source.name for source in add_source.add_text(actor, text)] == names


def test_a_half_written_file_is_stored_again(settings):
    digest = files.store(b"all of the bytes")
    next(settings.MEDIA_ROOT.glob(f"*/{digest}")).write_bytes(b"all of")
    assert files.load(files.store(b"all of the bytes")) == b"all of the bytes"
