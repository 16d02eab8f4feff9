import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

from cruxmap.hosting.memory import Sweeper


class Row:
    def __init__(self):
        self.related = self


def test_garbage_goes_when_the_last_request_ends():
    sweeper = Sweeper()
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as other:
            other.submit(sweeper.started).result()
            sweeper.started()
            row = weakref.ref(Row())
            sweeper.finished()
            assert row() is not None
            other.submit(sweeper.finished).result()
        assert row() is None
    finally:
        gc.enable()
