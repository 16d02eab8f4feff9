"""The index of the chunks' terms: FTS5 on SQLite, a stored tsvector with GIN on Postgres.

Django does not know the table, and may empty the chunks without it. So a row is written over any
that has its id, and is read only through its chunk.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

from cruxmap.corpus.models import Chunk
from cruxmap.corpus.search import terms
from cruxmap.corpus.search.terms import Phrase, Query
from cruxmap.papers.models import Paper

_TITLE_WEIGHT = 3.0
# Postgres keeps no later position, and no more positions for a term.
_LAST_POSITION, _MOST_POSITIONS = 16_383, 255
# A term in more chunks than this is simply common, and counting on would only take time.
_COMMON = 20_000


class Entry(NamedTuple):
    chunk: int
    title: str
    body: str
    # Authors, venue and the like.
    details: str


class Match(NamedTuple):
    chunk: int
    paper: int
    digest: int
    score: float


def add(entries: Iterable[Entry]) -> None:
    split = [(entry.chunk, [terms.of(text) for text in entry[1:]]) for entry in entries]
    rows: list[Any]
    if connection.vendor == "postgresql":
        sql = (
            "INSERT INTO corpus_words VALUES (%s, %s::tsvector)"
            " ON CONFLICT (rowid) DO UPDATE SET terms = excluded.terms"
        )
        rows = [(pk, _tsvector(columns)) for pk, columns in split]
    else:
        sql = "REPLACE INTO corpus_words (rowid, title, body, details) VALUES (%s, %s, %s, %s)"
        rows = [(pk, *map(" ".join, columns)) for pk, columns in split]
    with connection.cursor() as cursor:
        cursor.executemany(sql, rows)


def remove(chunks: Sequence[int]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany("DELETE FROM corpus_words WHERE rowid = %s", [(pk,) for pk in chunks])


def clear() -> None:
    _run("DELETE FROM corpus_words", [])


def best(
    query: Query, papers: QuerySet[Paper], limit: int, any_words: bool, only_records: bool
) -> list[Match]:
    """The chunks of these papers that hold the query's phrases, and all or any of its words."""
    try:
        among, values = papers.order_by().values("pk").query.sql_with_params()
    except EmptyResultSet:
        return []
    if connection.vendor == "postgresql":
        score, weights = _postgres_score(query)
        test, asked = "terms @@ %s::tsquery", _expression(query, any_words, "'{}'", "' <-> '", "&|")
    else:
        score, weights = "-bm25(corpus_words, %s, 1, 1)", [_TITLE_WEIGHT]
        test = "corpus_words MATCH %s"
        asked = _expression(query, any_words, '"{}"', " ", ("AND", "OR"))
    # CROSS JOIN and "+ 0" keep SQLite from starting at the papers, and matching once for each.
    sql = (
        f"SELECT c.id, c.paper_id, c.digest, {score} AS score"
        f" FROM corpus_words CROSS JOIN corpus_chunk c WHERE c.id = corpus_words.rowid AND {test}"
        f" AND c.paper_id + 0 IN ({among}){' AND c.document_id IS NULL' if only_records else ''}"
        " ORDER BY score DESC, c.id LIMIT %s"
    )
    return [Match(*row) for row in _run(sql, [*weights, asked, *values, limit])]


def _expression(query: Query, any_words: bool, quoted: str, then: str, signs: Sequence[str]) -> str:
    def joined(parts: Iterable[Phrase], sign: str) -> str:
        return f" {sign} ".join(quoted.format(then.join(part)) for part in parts)

    both, either = signs
    words = query.words and f"({joined(query.words, either if any_words else both)})"
    return f" {both} ".join(part for part in (joined(query.phrases, both), words) if part)


def _postgres_score(query: Query) -> tuple[str, list[Any]]:
    """Postgres ranks without regard to how rare a term is, so each is weighed here as in BM25."""
    wanted = [f"'{term}'" for term in sorted({term for part in query.parts for term in part})]
    counts = _run(
        "SELECT term, (SELECT count(*) FROM"
        " (SELECT FROM corpus_words WHERE terms @@ term::tsquery LIMIT %s) AS holding)"
        " FROM unnest(%s::text[]) AS term",
        [_COMMON, wanted],
    )
    total = Chunk.objects.count()
    values: list[Any] = []
    for term, count in counts:
        values += [math.log(1 + (max(total - count, 0) + 0.5) / (count + 0.5)), term]
    rank = "%s::float * ts_rank('{0.6, 0.6, 0.6, 1}', terms, %s::tsquery, 1)"
    return " + ".join([rank] * len(counts)), values


def _tsvector(columns: list[list[str]]) -> str:
    places, position = defaultdict(list), 0
    for column, weight in zip(columns, "ADD", strict=True):
        for term in column:
            position += 1
            places[term].append(f"{min(position, _LAST_POSITION)}{weight}")
        # No phrase runs from one column into the next.
        position += 1
    held = list(places.items())[:_LAST_POSITION]
    return " ".join(f"'{term}':{','.join(at[:_MOST_POSITIONS])}" for term, at in held)


def _run(sql: str, values: list[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []
