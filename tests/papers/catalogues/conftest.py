from contextlib import contextmanager

import pytest

from cruxmap.errors import Unavailable
from cruxmap.papers.catalogues.arxiv import Arxiv
from cruxmap.papers.catalogues.crossref import Crossref
from cruxmap.papers.catalogues.datacite import DataCite
from tests.support.catalogue import FakeCatalogue


class WatchingGate:
    def __init__(self):
        self.turns, self.failures = [], []

    @contextmanager
    def turn(self, service):
        self.turns.append(service)
        try:
            yield
        except Unavailable:
            self.failures.append(service)
            raise


@pytest.fixture
def fake():
    with FakeCatalogue() as catalogue:
        yield catalogue


@pytest.fixture
def gate():
    return WatchingGate()


@pytest.fixture
def arxiv(fake, gate):
    return Arxiv(fake.url("arxiv"), gate)


@pytest.fixture
def crossref(fake, gate):
    return Crossref(fake.url("crossref"), gate, email="mia@example.org")


@pytest.fixture
def datacite(fake, gate):
    return DataCite(fake.url("datacite"), gate)
