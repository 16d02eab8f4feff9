import sqlite3

import pytest
from django.db import connection

from cruxmap.papers.models import Identifier, Paper

MANY = 40_000


@pytest.fixture
def stock_sqlite(db):
    """Debian's build allows far more parameters than SQLite's own."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()
    was = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)
    yield
    connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, was)


def test_a_filter_takes_any_number_of_ids_or_words(stock_sqlite):
    owl, bat = (Paper.objects.create(citekey=key, csl={}) for key in ("owl’s", "bat"))
    doi = Identifier.objects.create(paper=owl, scheme="doi", value="10.1/owl")
    ids, keys = [owl.pk, *range(-MANY, 0)], ["owl’s", *map(str, range(MANY))]
    assert list(Paper.objects.filter(pk__in=ids, citekey__in=keys)) == [owl]
    assert list(Paper.objects.exclude(pk__in=ids)) == [bat]
    assert list(Identifier.objects.filter(paper__in=ids)) == [doi]
