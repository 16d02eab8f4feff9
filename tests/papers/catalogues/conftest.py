from contextlib import contextmanager

import pytest

from cruxcore.errors import Unavailable
from papers.catalogues.arxiv import Arxiv
from papers.catalogues.crossref import Crossref
from papers.catalogues.datacite import DataCite
from papers.catalogues.unpaywall import Unpaywall
from papers.http.catalogue_client import Turn
from tests.support.catalogue import FakeCatalogue


class WatchingGate:
    def __init__(self):
        self.turns, self.failures = [], []
        self.networks = ()

    @contextmanager
    def turn(self, service):
        self.turns.append(service)
        self.last = Turn(networks=self.networks)
        try:
            yield self.last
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


@pytest.fixture
def unpaywall(fake, gate):
    return Unpaywall(fake.url("unpaywall"), gate, "mia@example.org")
