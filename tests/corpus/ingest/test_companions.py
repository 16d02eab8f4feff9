"""What comes with a file when it is added: its companions, and the library-only switch."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.ingest import companions
from corpus.models import Source
from corpus.services import documents, files
from cruxcore import limits
from cruxmap.cli.adding import add
from cruxmap.cli.arguments import parser
from tests.support.library import add_file, run_jobs
from tests.support.pdfs import column, place_pdf

BIB = "@misc{roy, title={Counting among honey bees}, author={Roy, Mia}, eprint={2001.00001}}"
DRAFT = {
    "main.tex": r"\documentclass{article}\begin{document}\input{parts/one}"
    r"\bibliography{refs}\end{document}",
    "parts/one.tex": r"Bees count \cite{roy}.",
    "refs.bib": BIB,
}


def write(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        ("deep/own.bib", ["deep/own.bib"]),
        *[(name, ["near.bib"]) for name in ("lost.bib", "../far.bib", "link.bib", "notes.txt")],
    ],
)
def test_a_document_gets_only_bibliographies_from_its_own_folder(tmp_path, named, expected):
    names = ("far.bib", "in/near.bib", "in/deep/own.bib", "in/notes.txt")
    write(tmp_path, dict.fromkeys(names, BIB))
    (tmp_path / "in/link.bib").symlink_to(tmp_path / "far.bib")
    essay = f"---\nbibliography: {named}\n---\n\nBees count [@roy].".encode()
    assert list(companions.beside(tmp_path / "in/essay.md", essay)) == expected


def test_an_essay_that_cites_no_key_takes_no_bibliography(tmp_path):
    write(tmp_path, {"near.bib": BIB})
    assert companions.beside(tmp_path / "essay.md", b"Write to mia@example.org.") == {}


@pytest.mark.parametrize("way", ["command", "page", "api"])
def test_a_private_draft_in_several_files(way, tmp_path, web, api, catalogue):
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in DRAFT.items()]
    if way == "command":
        write(tmp_path / "draft", DRAFT)
        sources = [str(tmp_path / "draft"), str(tmp_path / "draft/parts/one.tex")]
        assert add(parser().parse_args(["add", "--library-only", *sources])) == 0
    elif way == "page":
        web.post(reverse("add"), {"files": uploads, "library_only": "on"})
    else:
        api.post("/api/v1/sources/", {"files": uploads, "library_only": True}, format="multipart")
    run_jobs()
    source = Source.objects.get()
    assert (source.name, set(source.companions)) == ("main.tex", {"parts/one.tex", "refs.bib"})
    document = documents.current(source.paper)
    assert ("Bees count" in document.text, list(document.bibliography)) == (True, ["roy"])
    assert (source.paper.library_only, catalogue.requests) == (True, [])
    assert "Library only" in web.get(reverse("add")).text


@pytest.mark.parametrize("private", [True, False])
def test_a_private_draft_keeps_its_own_identifier_to_itself(private, web, catalogue):
    pdf = place_pdf(column("arXiv:2001.00001v1 [cs.CL] 1 Jan 2020", y=10) + column("Bees count."))
    switch = {"library_only": "on"} if private else {}
    web.post(reverse("add"), {"files": SimpleUploadedFile("draft.pdf", pdf), **switch})
    run_jobs()
    assert add_file("again.pdf", pdf).paper.arxiv_id == "2001.00001"
    assert bool(catalogue.requests) != private


def test_a_refused_file_is_kept_only_if_something_else_needs_it(db):
    kept, refused = b"Bees dance.", b"Wasps do not."
    hashes = [files.store(kept), files.store(refused)]
    add_file("bees.txt", kept)
    assert all(add_file("wrong.pdf", data).error for data in (kept, refused))
    assert files.load(hashes[0]) == kept
    with pytest.raises(FileNotFoundError):
        files.load(hashes[1])


def test_a_named_companion_that_is_too_large_is_reported_as_that(db, tmp_path, monkeypatch, capsys):
    write(tmp_path, {"refs.bib": BIB * 9, "named.md": "---\nbibliography: refs.bib\n---\n\n[@roy]"})
    write(tmp_path, {"other.md": "Bees count [@roy]."})
    monkeypatch.setattr(limits, "FILE", len(BIB))
    given = [str(tmp_path / name) for name in ("named.md", "other.md")]
    assert add(parser().parse_args(["add", "--library-only", *given])) == 1
    assert "named.md: refs.bib, which it names, is larger than" in capsys.readouterr().err
    assert [bool(source.paper) for source in Source.objects.order_by("pk")] == [False, True]
