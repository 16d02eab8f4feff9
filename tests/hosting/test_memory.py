import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from cruxmap.hosting.memory import Sweeper


class Row:
    def __init__(self):
        self.related = self


@pytest.fixture
def sweeper():
    gc.disable()
    yield Sweeper()
    gc.enable()


def test_rows_that_a_reply_holds_to_its_end_go_with_the_next_request(sweeper):
    sweeper.started()
    reply = [Row()]
    row = weakref.ref(reply[0])
    sweeper.finished()
    del reply
    sweeper.started()
    assert row() is None


def test_nothing_is_swept_while_another_request_runs(sweeper):
    with ThreadPoolExecutor(1) as other:
        other.submit(sweeper.started).result()
        row = weakref.ref(Row())
        sweeper.started()
        assert row() is not None
        sweeper.finished()
        other.submit(sweeper.finished).result()
    sweeper.started()
    assert row() is None
