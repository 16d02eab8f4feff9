import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from django.db import connection

from cruxmap import environment
from cruxmap.errors import Unavailable
from cruxmap.papers import pace


def test_workers_take_turns_and_leave_the_delay_between_them(transactional_db, settings):
    settings.ARXIV_DELAY = 0.15
    start = threading.Barrier(4)

    def ask(_):
        start.wait()
        with pace.SharedGate().turn("arxiv"):
            began = time.time()
            time.sleep(0.02)
            ended = time.time()
        connection.close()
        return began, ended

    with ThreadPoolExecutor(4) as pool:
        turns = sorted(pool.map(ask, range(4)))
    # A lower bound, so a slow machine cannot fail it.
    assert all(second[0] - first[1] >= 0.15 for first, second in pairwise(turns))


def test_a_refusal_rests_that_service_alone_until_the_rest_is_ended(db):
    asked = []

    def ask(service, error=None):
        with pace.SharedGate().turn(service):
            asked.append(service)
            if error:
                raise error

    with pytest.raises(Unavailable):
        ask("arxiv", Unavailable("Too many.", retry_after=500))
    with pytest.raises(Unavailable, match="Too many") as resting:
        ask("arxiv")
    assert 400 < resting.value.retry_after <= 500
    ask("crossref")
    pace.end_rests()
    ask("arxiv")
    assert asked == ["arxiv", "crossref", "arxiv"]


@pytest.mark.parametrize(
    ("address", "delay"),
    [("https://export.arxiv.org", 3), ("http://ARXIV.org./", 3), ("http://127.0.0.1:1", 0)],
)
def test_the_delay_cannot_be_shortened_against_arxiv_itself(monkeypatch, address, delay):
    monkeypatch.setenv("CRUXMAP_ARXIV_DELAY", "0")
    assert environment.arxiv_delay(address) == delay
