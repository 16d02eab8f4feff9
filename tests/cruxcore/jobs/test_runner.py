from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from cruxcore.errors import Invalid, Unavailable
from cruxcore.history.log import writing
from cruxcore.jobs import queue, runner
from cruxcore.jobs.models import Job
from tests.support.library import run_jobs


@pytest.fixture
def work(db, settings, monkeypatch):
    """Two kinds of job that note their key, then do whatever is next in `work.steps`."""
    work = SimpleNamespace(ran=[], steps=[])

    def handler(job):
        work.ran.append(job.key)
        step = work.steps.pop(0) if work.steps else None
        if isinstance(step, BaseException):
            raise step
        if step:
            step()

    monkeypatch.setattr(runner, "handler_under_test", handler, raising=False)
    spec = {"queue": "read", "run": "cruxcore.jobs.runner.handler_under_test"}
    settings.JOBS = {"first": spec, "second": spec | {"after": ["first"]}}
    return work


def let_time_pass():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_jobs_run_once_each_and_most_urgent_first(work):
    for kind, key in [("second", "b"), ("first", "a"), ("second", "b")]:
        queue.enqueue(kind, key, "A job")
    run_jobs()
    assert work.ran == ["a", "b"]
    assert {job.state for job in Job.objects.all()} == {"done"}


def test_a_job_is_rolled_back_with_what_caused_it(work):
    def fail_late():
        with writing():
            queue.enqueue("first", "a", "A job")
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail_late()
    assert not Job.objects.exists()


def test_a_job_asked_for_while_it_runs_is_run_again(work):
    queue.enqueue("first", "a", "A job")
    work.steps = [lambda: queue.enqueue("first", "a", "A job")]
    run_jobs()
    assert work.ran == ["a", "a"]


def test_a_job_waits_for_the_kind_that_it_follows_and_for_its_own_last_run(work):
    queue.enqueue("first", "a", "A job")
    queue.enqueue("second", "b", "A job")
    work.steps = [lambda: [runner.run(job.pk) for job in Job.objects.all()]]
    runner.run_next()
    assert work.ran == ["a"]


@pytest.mark.parametrize("error", [Unavailable("arXiv is down."), OSError(28, "No space left")])
def test_a_passing_fault_leaves_the_job_waiting_longer_each_time(work, error):
    queue.enqueue("first", "a", "A job")
    work.steps, waits = [error, error], []
    for _ in range(2):
        run_jobs()
        job = Job.objects.get()
        assert job.state == "waiting"
        assert str(error) in job.message
        waits.append(job.due_at - timezone.now())
        let_time_pass()
    assert waits[1] > waits[0] > timedelta(0)
    run_jobs()
    assert Job.objects.get().state == "done"


@pytest.mark.parametrize(
    ("error", "message"),
    [(Invalid("No."), "No."), (KeyError("x"), "Unexpected KeyError: 'x'")],
)
def test_a_failure_stops_only_its_own_job_and_can_be_retried(work, error, message):
    queue.enqueue("first", "a", "A job")
    queue.enqueue("first", "b", "A job")
    work.steps = [error]
    run_jobs()
    assert [(j.state, j.message) for j in Job.objects.all()] == [("failed", message), ("done", "")]
    assert queue.retry(Job.objects.all()) == 1
    run_jobs()
    assert work.ran == ["a", "b", "a"]


def test_an_interrupted_job_is_handed_back_at_once(work):
    queue.enqueue("first", "a", "A job")
    work.steps = [KeyboardInterrupt()]
    with pytest.raises(KeyboardInterrupt):
        run_jobs()
    run_jobs()
    assert work.ran == ["a", "a"]


@pytest.mark.parametrize(("lost_runs", "state"), [(0, "done"), (2, "failed")])
def test_a_dead_workers_job_is_run_again_but_not_for_ever(work, lost_runs, state):
    queue.enqueue("first", "a", "A job")
    Job.objects.update(state="running", lost_runs=lost_runs, due_at=timezone.now() + runner.LEASE)
    assert not runner.run_next()
    let_time_pass()
    run_jobs()
    assert Job.objects.get().state == state


def test_a_cancelled_job_stops_at_its_next_report(work):
    def step():
        running = Job.objects.get()
        queue.cancel(Job.objects.all(), "No more.")
        running.report("Half-way")
        work.ran.append("the second half")

    queue.enqueue("first", "a", "A job")
    work.steps = [step]
    run_jobs()
    assert (work.ran, Job.objects.get().message) == (["a"], "No more.")


def test_a_result_waits_for_a_database_that_is_restarting(transactional_db, work):
    refusals = [OperationalError("the database system is starting up")] * 2

    def restarting(execute, *query):
        if work.ran and refusals:
            raise refusals.pop()
        return execute(*query)

    queue.enqueue("first", "a", "A job")
    with connection.execute_wrapper(restarting):
        run_jobs()
    assert (refusals, work.ran, Job.objects.get().state) == ([], ["a"], "done")
