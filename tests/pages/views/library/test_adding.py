import errno

from django.core.files.uploadedfile import SimpleUploadedFile as Upload

from corpus.models import Source
from corpus.services import files
from cruxcore.jobs import queue, runner
from papers.models import Paper
from tests.support.library import run_jobs
from tests.support.pdfs import make_pdf


def test_bad_files_are_reported_and_the_rest_go_on(web):
    uploads = [
        Upload("empty.txt", b""),
        Upload("cut.pdf", b"%PDF-1.4 and no more"),
        Upload("view.pdf", make_pdf(["Otters seem to plan ahead."])),
    ]
    web.post("/add/", {"files": uploads, "essays": "on", "text": "Herons wait. Fish forget."})
    run_jobs()
    response = web.get("/add/")
    failed = {a.source.name for a in response.context["arrivals"] if a.error}
    assert failed == {"empty.txt", "cut.pdf"}
    assert [paper.kind for paper in Paper.objects.all()] == ["essay", "essay"]
    assert "hx-get" not in response.text


def test_a_file_with_no_room_on_the_disk_saves_nothing(web, monkeypatch):
    def store(data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "store", store)
    web.raise_request_exception = False
    response = web.post("/add/", {"files": Upload("a.txt", b"Otters."), "text": "2101.00001"})
    assert (response.status_code, Source.objects.count()) == (507, 0)


def test_nothing_given(web):
    response = web.post("/add/", {"text": " "})
    assert response.status_code == 400
    assert "Choose some files" in response.text


def test_refused_text_is_kept(web):
    assert "Herons wait" in web.post("/add/", {"text": "Herons wait\0"}).text


def test_a_title_is_kept_and_offered_as_a_search(web):
    response = web.post("/add/", {"text": "Herons & <b>fish"})
    assert (response.status_code, Source.objects.count()) == (400, 0)
    assert "Herons &amp; &lt;b&gt;fish</textarea>" in response.text
    assert 'href="/search/?q=Herons%20%26%20%3Cb%3Efish"' in response.text


def test_files_go_in_though_the_text_is_refused(web):
    page = web.post("/add/", {"files": Upload("a.txt", b"Otters."), "text": "2101.001"}).text
    run_jobs()
    assert "Your files were received" in page
    assert "2101.001</textarea>" in page
    assert Paper.objects.get().title == "A"
    assert "“2101.001” is not an arXiv id" in Source.objects.exclude(error="").get().error


def test_a_cited_paper_appears_before_its_pdf(web, catalogue):
    catalogue.add_preprint("2101.00001", "Stone use", ["Mia Roy"], pdf=make_pdf(["Stones."]))
    web.post("/add/", {"text": "Otters are said to use stones, as in arXiv:2101.00001."})
    while queue.due().first().kind != "fetch-pdf":
        runner.run_next()
    text = web.get("/add/progress/?since=nonsense").text
    assert "Stone use</a><span>PDF on its way" in text
    assert 'hx-trigger="every 1s"' in text


def test_an_essay_with_open_citations_leads_to_their_review(web, catalogue):
    web.post("/add/", {"text": "Otters use stones (Roy, 2021). See https://example.org/otters."})
    run_jobs()
    text = web.get("/add/").text
    assert f'href="/review/?essay={Paper.objects.get().citekey}">Review 1 citation<' in text
    assert "Not matched" in text


def test_an_outage_is_explained_and_can_be_retried(web, catalogue, settings):
    catalogue.add_preprint("2101.00001", "Stone use", ["Mia Roy"])
    settings.OFFLINE = True
    web.post("/add/", {"text": "2101.00001"})
    run_jobs()
    response = web.get("/add/")
    assert "offline" in response.context["holdups"][0].reason.lower()
    assert "Try again now" in response.text
    settings.OFFLINE = False
    web.post("/add/retry/")
    run_jobs()
    assert "Stone use" in web.get("/add/").text
