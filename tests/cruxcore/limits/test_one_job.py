"""A file that goes wrong, or is too large, costs the library nothing else."""

import os
import subprocess
import sys
from argparse import Namespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus import readers
from corpus.models import Source
from corpus.readers import pdf_rendering
from corpus.services import documents, files
from cruxcore import limits, sandbox
from cruxcore.errors import Unreadable
from cruxcore.jobs.models import Job
from cruxmap.cli import attachments, debates
from tests.support import mishaps
from tests.support.library import add_file
from tests.support.pdfs import make_pdf

PDF = make_pdf(["Barn owls strike in total darkness."], "How barn owls locate prey")
capped = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no cap on memory.")


def break_pdfium():
    sandbox.call(mishaps.break_pdfium, seconds=60)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("reading_seconds", lambda size: 0.5, "took more than 0.5 seconds"),
        pytest.param("MEMORY", 200 * limits.MB, "needs more than 200 MB of memory", marks=capped),
    ],
)
def test_a_pdf_without_end_fails_alone(db, monkeypatch, limit, value, cause):
    with monkeypatch.context() as patch:
        patch.setattr(limits, limit, value)
        assert (
            add_file("endless.pdf", mishaps.ENDLESS_PDF).error
            == f"endless.pdf: reading it {cause}."
        )
    assert "total darkness" in documents.current(add_file("owls.pdf", PDF).paper).text


def test_pypdf_has_its_turn_when_pdfium_crashes():
    break_pdfium()
    reading = readers.read(PDF, "owls.pdf")
    assert "total darkness" in reading.text
    assert "damaged" in reading.notice
    break_pdfium()
    with pytest.raises(Unreadable, match=r"^scan\.pdf: the reader crashed"):
        readers.read(mishaps.raw_pdf(), "scan.pdf")
    assert readers.read(PDF, "owls.pdf").notice == ""


def test_a_page_that_crashes_leads_to_its_text(web):
    document = documents.current(add_file("owls.pdf", PDF).paper)
    address = reverse("page", args=[document.pk, 1])
    break_pdfium()
    page = web.get(address, follow=True).text
    assert "cannot be drawn: the reader crashed" in page
    assert "total darkness" in page
    assert web.get(address).status_code == 200


def test_a_page_without_end_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_SECONDS", 0.5)
    with pytest.raises(Unreadable, match=r"cannot be drawn: .* more than 0\.5 seconds"):
        pdf_rendering.picture(mishaps.ENDLESS_PDF, 1)


def test_an_essay_is_kept_when_it_has_too_many_citations(db):
    sandbox.call(exec, "from cruxcore import limits; limits.CITATIONS = 1", seconds=60)
    try:
        essay = add_file("a.txt", "Owls (arXiv:2101.00001) and bats (arXiv:2101.00002).").paper
    finally:
        with pytest.raises(sandbox.Crashed):
            sandbox.call(os._exit, 0, seconds=60)
    job = Job.objects.get(state=Job.State.FAILED)
    assert job.message == "The citations in a.txt cannot be found: there are 2, and the limit is 1."
    assert essay.has_full_text


def test_no_reader_loads_django():
    modules = "corpus.readers.pdf_rendering, corpus.readers.bibliography_file"
    check = f"import sys, {modules}, claims.formats.detect, corpus.citations.finding\n"
    check += "import corpus.citations.scanning\nsys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("door", ["web", "api"])
def test_an_upload_past_the_limit_is_never_stored(request, monkeypatch, door):
    monkeypatch.setattr(limits, "FILE", limits.MB)
    at, past = b"a" * limits.MB, b"a" * (limits.MB + 1)
    sent = {"files": [SimpleUploadedFile("past.txt", past), SimpleUploadedFile("at.txt", at)]}
    if door == "web":
        request.getfixturevalue("web").post(reverse("add"), sent)
    else:
        request.getfixturevalue("api").post("/api/v1/sources/", sent, format="multipart")
    refused = Source.objects.get(name="past.txt")
    assert (refused.error, refused.file_hash) == ("past.txt: the file is larger than 1 MB.", "")
    assert files.load(Source.objects.get(name="at.txt").file_hash) == at


def test_a_file_on_disk_past_the_limit(tmp_path):
    with (tmp_path / "big.pdf").open("wb") as file:
        file.write(PDF)
        file.truncate(limits.FILE + 1)
    with pytest.raises(Unreadable, match=r"big\.pdf: the file is larger than 100 MB"):
        debates.import_debate(Namespace(file=str(tmp_path / "big.pdf")))
    found, [problem] = attachments.of(tmp_path / "a.bib", b"@book{a, title={Owls}, file={big.pdf}}")
    assert not found
    assert problem.message == "big.pdf was not attached: the file is larger than 100 MB."


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (lambda: "[" * 100 + "]" * 100, "the limit is 100 levels"),
        (lambda: "[" + "0," * 500_000 + "0]", "more than 500,000 values"),
        (lambda: '"' + "a" * limits.JSON_BODY + '"', "larger than 20 MB"),
    ],
)
def test_a_body_past_a_limit(api, value, cause):
    body = f'{{"text": {value()}}}'
    response = api.post("/api/v1/sources/", body, content_type="application/json")
    assert response.status_code == 400
    assert cause in response.json()["detail"]
