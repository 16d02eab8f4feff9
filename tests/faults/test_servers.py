"""Celery workers, Redis and Postgres that die in the middle of a job."""

import subprocess

import pytest

from tests.support import ordeal
from tests.support.installation import eventually
from tests.support.servers import OwnPostgres


@pytest.fixture
def postgres(lab):
    with OwnPostgres() as own:
        lab.environment["CRUXMAP_DATABASE_URL"] = own.url
        yield own
        lab.discard()


def test_a_killed_worker_and_an_emptied_redis_lose_nothing(lab, catalogue, undisturbed):
    # No worker has taken the message that Redis is about to lose.
    adding = ordeal.start_adding(lab, "owls.md")
    lab.redis.stop()
    lab.redis.start()

    hold = catalogue.hold("arxiv")
    worker = lab.start("worker", "--concurrency", "1")
    hold.wait()
    lab.kill(worker)
    assert [kind for kind, _ in ordeal.jobs(lab, "running")] == ["look-up"]

    # A worker that is in the middle of a job when Redis goes must find it again by itself.
    hold = catalogue.hold("arxiv")
    ordeal.let_leases_end(lab)
    lab.start("worker", "--concurrency", "1")
    hold.wait()
    lab.redis.stop()
    hold.release()
    eventually(lambda: ("look-up", "") in ordeal.jobs(lab, "done"))
    lab.redis.start()

    assert adding.wait(90) == 0
    ordeal.assert_whole(lab, undisturbed)


def test_web_and_worker_carry_on_after_postgres_crashes(lab, postgres, catalogue, undisturbed):
    adding = ordeal.start_adding(lab, "owls.md", stderr=subprocess.PIPE)
    server, base, link = lab.serve()
    visitor, call = ordeal.browser(link), lab.api(base)
    hold = catalogue.hold("arxiv-pdf")
    worker = lab.start("worker", "--concurrency", "1")
    hold.wait()

    postgres.crash()
    for reply in (visitor.page("/jobs/"), call("claims/", "POST", json={"text": "Owls hear."})):
        assert reply.status_code == 503
        assert "The database is not answering" in reply.text
    told = adding.communicate(timeout=60)[1]
    assert adding.returncode == 1
    assert "`cruxmap retry` resumes it" in told
    assert "Traceback" not in told

    postgres.start()
    hold.release()
    eventually(lambda: "could not be read or written" in visitor.page("/jobs/").text)
    ordeal.let_turns_end(lab)
    assert visitor.submit("/jobs/retry/").status_code == 200
    ordeal.assert_whole(lab, undisturbed)
    assert (server.poll(), worker.poll()) == (None, None)
