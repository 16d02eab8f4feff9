"""Four Celery workers share one pace at arXiv."""

from itertools import pairwise

from tests.support import ordeal
from tests.support.installation import eventually
from tests.support.pdfs import make_pdf

DELAY = 0.9
# Two lots, as the first is refused and the second must not go round the refusal.
FIRST, SECOND = ([f"210{lot}.0000{n}" for n in range(1, 7)] for lot in (2, 3))


def test_workers_keep_the_pace_and_back_off_together(lab, catalogue):
    def asked(service):
        return [request.time for request in catalogue.requests if request.service == service]

    for arxiv_id in FIRST + SECOND:
        title = f"Owl survey {arxiv_id}"
        catalogue.add_preprint(arxiv_id, title, ["Mia Roy"], pdf=make_pdf([title]))
    lab.environment["CRUXMAP_ARXIV_DELAY"] = str(DELAY)
    for beat in ([], ["--no-beat"], ["--no-beat"], ["--no-beat"]):
        lab.start("worker", "--concurrency", "1", *beat)

    # While one request is open, the other three workers each hold a job and send nothing.
    hold = catalogue.hold("arxiv-pdf")
    catalogue.fail("arxiv-pdf", 429)
    adding = lab.start("add", *FIRST)
    hold.wait()
    eventually(lambda: [kind for kind, _ in ordeal.jobs(lab, "running")] == ["fetch-pdf"] * 4)
    assert len(asked("arxiv-pdf")) == 1
    hold.release()

    assert adding.wait(90) == 0
    assert "HTTP 429" in lab.run("add", *SECOND).stderr
    waiting = ordeal.jobs(lab, "waiting")
    assert ["HTTP 429" in reason for kind, reason in waiting if kind == "fetch-pdf"] == [True] * 11
    assert len(asked("arxiv-pdf")) == 2

    lab.run("retry")
    assert lab.sql("SELECT full_text FROM papers_paper") == [("stored",)] * 12
    assert len(asked("arxiv-pdf")) == 13
    for service, least in (("arxiv", DELAY), ("arxiv-pdf", DELAY / 3)):
        assert min(later - earlier for earlier, later in pairwise(asked(service))) >= least
    lab.run("verify")
