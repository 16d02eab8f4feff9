"""The jobs page and the API's retry and cancel."""

import logging
from datetime import timedelta

import pytest
from django.utils import timezone

from corpus import readers
from corpus.ingest import add_source, lookup, progress
from corpus.models import Document
from corpus.services import files
from cruxcore.jobs import pipeline, queue, runner
from cruxcore.jobs.models import Job
from papers.models import Paper
from tests.support import ordeal
from tests.support.catalogue import Answer
from tests.support.library import OWNER, run_jobs


@pytest.fixture
def held_up(db, catalogue):
    """The job of a PDF that arXiv has refused."""
    ordeal.stock(catalogue)
    catalogue.fail("arxiv-pdf", 429)
    add_source.add_identifier(OWNER, "2101.00001")
    run_jobs()
    return Job.objects.get(state="waiting")


@pytest.fixture
def unread(db):
    return add_source.add_file(OWNER, "<b>owls.txt", files.store(b"Owls hunt by ear."))


def test_the_page_says_why_and_until_when_and_its_retry_ends_the_wait(web, held_up):
    page = web.get("/jobs/").text
    assert "HTTP 429" in page
    assert f'Next try <time datetime="{held_up.due_at.isoformat()}' in page
    assert "No requests to arXiv’s PDFs" in page
    assert held_up.label not in web.get("/jobs/?queue=read").text
    assert "<html" not in web.get("/jobs/", headers={"HX-Request": "true"}).text
    assert web.get("/jobs/?state=done").status_code == 404
    reply = web.post(f"/jobs/{held_up.pk}/retry/?state=waiting")
    assert reply.url == "/jobs/?state=waiting"
    run_jobs()
    assert Paper.objects.get().has_full_text


def test_a_cancelled_pdf_stays_cancelled_until_a_person_asks(web, held_up):
    web.post(f"/jobs/{held_up.pk}/cancel/")
    paper = Paper.objects.get()
    assert "Fetch it from arXiv" in web.get(f"/papers/{paper.citekey}/").text
    assert "Cancelled by owner." in web.get("/jobs/?state=cancelled").text
    add_source.add_identifier(OWNER, "2101.00001")
    assert (progress.retry(), lookup.complete([paper]), progress.since(None).held_up) == (0, 0, [])
    web.post(f"/paper/fetch/{paper.citekey}/")
    run_jobs()
    assert Paper.objects.get().has_full_text


def test_a_cancelled_source_and_look_up_say_so_where_they_were_added(web, unread, catalogue):
    ordeal.stock(catalogue)
    add_source.add_identifier(OWNER, "2101.00001")
    web.post("/jobs/cancel/")
    assert progress.outcome(unread) == (None, "<b>owls.txt: Cancelled by owner.")
    assert "Cancelled by owner" in str(web.get("/api/v1/sources/").json()["results"])
    page = web.get("/add/").text
    assert "The look-up is stopped" in page
    assert "Waiting to be read" not in page
    assert "&lt;b&gt;owls.txt" in web.get("/jobs/?state=cancelled").text
    web.post("/jobs/retry/?state=cancelled")
    run_jobs()
    assert [paper.has_full_text for paper in Paper.objects.all()] == [True, True]


def test_a_job_that_is_cancelled_as_it_runs_records_nothing(unread, monkeypatch):
    read = readers.read

    def cancel_meanwhile(*arguments, **named):
        progress.cancel(OWNER, Job.objects.all())
        return read(*arguments, **named)

    monkeypatch.setattr(readers, "read", cancel_meanwhile)
    run_jobs()
    assert (Job.objects.get().state, Document.objects.count()) == ("cancelled", 0)


def test_acting_on_all_jobs_leaves_the_watch_as_it_is(web):
    queue.enqueue("watch", "", "Watching")
    web.post("/jobs/cancel/")
    job = Job.objects.get(state="waiting")
    assert not progress.since(job.queued_at).busy
    web.post(f"/jobs/{job.pk}/cancel/")
    web.post("/jobs/retry/?state=cancelled")
    assert Job.objects.get().state == "cancelled"


def test_only_an_admin_switches_the_watch(signed_in):
    queue.enqueue("watch", "", "Watching")
    editor, pk = signed_in("editor"), Job.objects.get().pk
    assert "formaction" not in editor.get("/jobs/").text
    for path in (f"/jobs/{pk}/cancel/", f"/api/v1/jobs/{pk}/cancel/", f"/api/v1/jobs/{pk}/retry/"):
        assert editor.post(path).status_code == 403
    assert Job.objects.get().state == "waiting"


@pytest.mark.parametrize(
    ("state", "days", "after"),
    [("done", 8, "waiting"), ("done", 6, "done"), ("cancelled", 8, "cancelled")],
)
def test_the_polling_loop_renews_a_periodic_job(db, monkeypatch, state, days, after):
    queue.enqueue("watch", "", "Watching")
    Job.objects.update(state=state, due_at=timezone.now() - timedelta(days=days))
    monkeypatch.setattr(pipeline.Pipeline, "advance", lambda self: False)
    turns = iter([True, False])
    pipeline.poll(lambda seconds: next(turns))
    assert Job.objects.get().state == after


def test_the_page_notices_that_no_worker_takes_work(web, unread):
    assert "No worker is taking work" not in web.get("/jobs/").text
    Job.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is taking work</strong> from read" in web.get("/jobs/").text
    Job.objects.update(state="running")
    assert "Its worker has gone silent" in web.get("/jobs/").text
    Job.objects.update(due_at=timezone.now() + runner.LEASE)
    assert "No worker is taking work" not in web.get("/jobs/").text


def test_the_list_is_paged_and_a_viewer_has_no_buttons(signed_in):
    Job.objects.bulk_create(Job(kind="draft", key=n, label=f"Draft {n}.") for n in range(51))
    page = signed_in("viewer").get("/jobs/?page=2").text
    assert ("Draft 50." in page, "Draft 49." in page, "formaction" in page) == (True, False, False)


def test_the_api_cancels_and_retries_one_job(api, held_up):
    def post(action):
        reply = api.post(f"/api/v1/jobs/{held_up.pk}/{action}/")
        return reply.status_code, reply.json().get("state"), Paper.objects.get().full_text

    assert post("cancel") == post("cancel") == (200, "cancelled", "none")
    assert post("retry") == (202, "waiting", "pending")
    run_jobs()
    assert post("retry") == post("cancel") == (409, None, "stored")


def test_each_run_is_logged_with_its_outcome(db, catalogue, caplog):
    catalogue.fail("crossref", 503)
    add_source.add_identifier(OWNER, "10.1000/owls")
    with caplog.at_level(logging.INFO, "cruxcore.jobs"):
        run_jobs()
    started, ended, *_ = (r.message for r in caplog.records if r.name == "cruxcore.jobs.runner")
    assert "(look-up) started: Looking up" in started
    assert "waits 30 s: Crossref is out of service (HTTP 503)." in ended


def test_a_pdf_that_is_too_large_is_not_left_on_its_way(db, catalogue):
    ordeal.stock(catalogue)
    catalogue.fail("arxiv-pdf", Answer(b"%PDF-", headers=[("Content-Length", 10**9)]))
    add_source.add_identifier(OWNER, "2101.00001")
    run_jobs()
    assert "more than 100 MB" in Job.objects.get(state="failed").message
    assert Paper.objects.get().full_text == "missing"
