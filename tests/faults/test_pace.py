"""Four Celery workers share one pace at arXiv."""

import time
from itertools import pairwise

from tests.support import ordeal
from tests.support.catalogue import Answer
from tests.support.installation import eventually
from tests.support.pdfs import make_pdf

DELAY = 1.5
*FIRST, LAST = IDS = [f"2102.0000{n}" for n in range(1, 6)]
# A first attempt gives up on a silent arXiv sooner than a busy machine may start the others.
NO_FIRST_ATTEMPTS = """
    CREATE FUNCTION deferred() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN NEW.deferrals := 1; RETURN NEW; END';
    CREATE TRIGGER deferred BEFORE INSERT ON jobs_job FOR EACH ROW EXECUTE FUNCTION deferred();
    UPDATE jobs_job SET deferrals = 1
"""


def test_workers_keep_the_pace_and_back_off_together(lab, catalogue):
    def asked(service):
        return [request.time for request in catalogue.requests if request.service == service]

    def fetching(state):
        return [reason for kind, reason in ordeal.jobs(lab, state) if kind == "fetch-pdf"]

    for arxiv_id in IDS:
        title = f"Owl survey {arxiv_id}"
        catalogue.add_preprint(arxiv_id, title, ["Mia Roy"], pdf=make_pdf([title]))
    lab.environment["CRUXMAP_ARXIV_DELAY"] = str(DELAY)
    records, pdf = catalogue.hold("arxiv"), catalogue.hold("arxiv-pdf")
    catalogue.fail("arxiv-pdf", Answer(b"", 429, (("Retry-After", "3600"),)))
    addings = [ordeal.start_adding(lab, *FIRST)]
    lab.sql(NO_FIRST_ATTEMPTS)
    for beat in ([], ["--no-beat"], ["--no-beat"], ["--no-beat"]):
        lab.start("worker", "--concurrency", "1", *beat)

    # A second look-up is ready the moment that the first ends, and must wait its turn.
    records.wait()
    addings.append(lab.start("add", LAST))
    eventually(lambda: lab.sql("SELECT count(*) FROM corpus_source") == [(len(IDS),)])
    answered = time.time()
    records.release()

    # While one request is open, the other three workers each hold a job and send nothing.
    pdf.wait()
    eventually(lambda: len(fetching("running")) == 4)
    assert len(asked("arxiv-pdf")) == 1
    pdf.release()

    assert [adding.wait(90) for adding in addings] == [0, 0]
    assert ["HTTP 429" in reason for reason in fetching("waiting")] == [True] * 4
    assert len(asked("arxiv-pdf")) == 2

    lab.run("retry")
    assert lab.sql("SELECT full_text FROM papers_paper") == [("stored",)] * 5
    assert len(asked("arxiv-pdf")) == 6
    assert asked("arxiv")[1] - answered >= DELAY
    assert min(later - earlier for earlier, later in pairwise(asked("arxiv-pdf"))) >= DELAY / 3
    lab.run("verify")
