from django.core.files.uploadedfile import SimpleUploadedFile

from cruxcore.jobs.models import Job
from tests.support.argument import post
from tests.support.library import run_jobs


def test_one_bad_file_does_not_stop_the_rest(api, get):
    files = [
        SimpleUploadedFile("empty.txt", b""),
        SimpleUploadedFile("bees.txt", b"Bees dance. Ants do not."),
    ]
    response = api.post("/api/v1/sources/", {"files": files}, format="multipart")
    assert (response.status_code, response.json()["busy"]) == (202, True)
    run_jobs()
    batch = api.get(response["Location"]).json()
    empty, essay = batch["sources"]
    assert (batch["busy"], empty["citekey"], essay["error"]) == (False, None, None)
    assert batch["done"] == batch["total"] >= 2
    assert "empty.txt" in empty["error"]
    assert get(f"papers/{essay['citekey']}/text/")["text"].strip() == "Bees dance. Ants do not."


def test_a_batch_of_identifiers_is_busy_with_its_look_up(api):
    batch = post(api, "sources", 202, identifiers=["arXiv:2001.00001", "nonsense"])
    assert [bool(source["error"]) for source in batch["sources"]] == [False, True]
    assert (batch["busy"], batch["total"]) == (True, 1)


def test_a_failed_reading_is_reported_and_retried(api, get):
    batch = post(api, "sources", 202, text="Bees dance. Ants do not.")["batch"]
    Job.objects.update(state="failed", message="The disk is full.")
    assert "disk is full" in get(f"sources/{batch}/")["sources"][0]["error"]
    assert post(api, "jobs/retry", 202) == {"queued": 1}
    run_jobs()
    assert get(f"sources/?batch={batch}")["results"][0]["citekey"]


def test_a_request_that_is_refused_adds_nothing(api, get):
    assert "files" in post(api, "sources", 400)["detail"]
    assert list(post(api, "sources", 400, text=" ", identifiers=["2001.00001"])) == ["text"]
    assert get("sources/")["count"] == 0
