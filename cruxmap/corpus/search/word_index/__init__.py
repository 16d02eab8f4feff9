"""The index of the chunks' terms: FTS5 on SQLite, a stored tsvector with GIN on Postgres.

Django does not know the table, and may empty the chunks without it. So a row is written over any
that has its id, and is read only through its chunk.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from cruxmap.corpus.search import terms
from cruxmap.corpus.search.word_index.engine import Engine, Row
from cruxmap.corpus.search.word_index.postgres import Postgres
from cruxmap.corpus.search.word_index.sqlite import SQLite
from cruxmap.papers.models import Paper

# How many more chunks are ranked than are asked for, in case some are of withdrawn papers.
_SPARE = 200


class Entry(NamedTuple):
    chunk: int
    title: str
    body: str
    # Subtitle, authors, venue and the like.
    details: str


class Match(NamedTuple):
    chunk: int
    paper: int
    digest: int
    score: float


def add(entries: Iterable[Entry]) -> None:
    _engine().add(list(_rows(entries)))


def remove(chunks: Sequence[int]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany("DELETE FROM corpus_words WHERE rowid = %s", [(pk,) for pk in chunks])


def replace_all(entries: Iterable[Entry]) -> None:
    """In the caller's transaction. `entries` may read the database as it goes."""
    _engine().replace_all(_rows(entries))


def count_lacking() -> int:
    """How many chunks are not in the index."""
    [(count,)] = _ask(
        "SELECT count(*) FROM corpus_chunk c"
        " WHERE NOT EXISTS (SELECT 1 FROM corpus_words w WHERE w.rowid = c.id)",
        [],
    )
    return int(count)


def best(
    query: terms.Query,
    papers: QuerySet[Paper] | None,
    limit: int,
    any_words: bool,
    only_records: bool,
) -> list[Match]:
    """The chunks that hold the query's phrases, and all or any of its words.

    They are of `papers`, or else of any paper that is not withdrawn.
    """
    score, test, values = _engine().matching(query, any_words)
    if papers is None and not only_records:
        # Looking up the chunk of every match takes longer than ranking them, so only the best are.
        ranked = _ask(
            "SELECT c.id, c.paper_id, c.digest, best.score,"
            " (SELECT withdrawn_at IS NULL FROM papers_paper WHERE id = c.paper_id)"
            f" FROM (SELECT rowid AS chunk, {score} AS score FROM corpus_words WHERE {test}"
            " ORDER BY score DESC, chunk LIMIT %s) AS best"
            " LEFT JOIN corpus_chunk c ON c.id = best.chunk ORDER BY best.score DESC, best.chunk",
            [*values, limit + _SPARE],
        )
        matches = [Match(*row) for *row, is_active in ranked if is_active]
        if len(matches) >= limit or len(ranked) < limit + _SPARE:
            return matches[:limit]
    papers = Paper.objects.active() if papers is None else papers
    try:
        among, chosen = papers.order_by().values("pk").query.sql_with_params()
    except EmptyResultSet:
        return []
    # CROSS JOIN and "+ 0" keep SQLite from starting at the papers, and matching once for each.
    sql = (
        f"SELECT c.id, c.paper_id, c.digest, {score} AS score"
        f" FROM corpus_words CROSS JOIN corpus_chunk c WHERE c.id = corpus_words.rowid AND {test}"
        f" AND c.paper_id + 0 IN ({among}){' AND c.document_id IS NULL' if only_records else ''}"
        " ORDER BY score DESC, c.id LIMIT %s"
    )
    return [Match(*row) for row in _ask(sql, [*values, *chosen, limit])]


def _engine() -> Engine:
    return Postgres() if connection.vendor == "postgresql" else SQLite()


def _rows(entries: Iterable[Entry]) -> Iterator[Row]:
    return (Row(pk, *map(terms.of, texts)) for pk, *texts in entries)


def _ask(sql: str, values: list[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())
