"""Which tests the run on Postgres repeats, and `--shuffle`."""

import random

import pytest
from django.db import connection


def pytest_addoption(parser):
    parser.addoption("--shuffle", type=int, metavar="SEED", help="run the tests in a random order")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    if connection.vendor == "postgresql":
        config.hook.pytest_deselected(items=[i for i in items if not _depends_on_database(i)])
        items[:] = filter(_depends_on_database, items)
    if (seed := config.getoption("shuffle")) is not None:
        _shuffle(items, random.Random(seed))


def _depends_on_database(item):
    # The tests of pages and of the API ask Postgres for all that a browser would.
    if "browser" in item.fixturenames or item.get_closest_marker("one_database"):
        return False
    fixtures = {"db", "transactional_db", "installation"}
    return bool(fixtures & set(item.fixturenames) or item.get_closest_marker("django_db"))


def _shuffle(items, generator):
    """A file's tests stay together, so that its fixtures are still made only once."""
    places = {path: generator.random() for path in sorted({item.path for item in items})}
    generator.shuffle(items)
    items.sort(key=lambda item: places[item.path])
