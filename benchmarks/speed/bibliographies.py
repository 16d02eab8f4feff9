"""Every paper out as BibTeX, and that file into an empty library and back into its own."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

from benchmarks.speed.figures import BULK, Figure, seconds
from benchmarks.speed.library import Library, Member
from benchmarks.speed.starting import web_memory
from benchmarks.speed.works import works
from tests.support.servers import OwnRedis, eventually

_ADDRESS = "/api/v1/bibliography/"
_OTHER_FORMATS = ("biblatex", "ris", "csl-json", "csv", "apa")


def measure(library: Library) -> Iterator[Figure]:
    held = _count(library, "papers_paper")
    process, _, link = library.serve()
    member, start = Member(link), time.perf_counter()
    pieces = member.get(_ADDRESS, stream=True).iter_content(None)
    opening = next(pieces)
    yield Figure("BibTeX export, to its first entry", time.perf_counter() - start, "s")
    exported = opening + b"".join(pieces)
    yield Figure("BibTeX export, over HTTP", time.perf_counter() - start, "s", 5, growth=BULK)
    assert (b"\n" + exported).count(b"\n@") == held
    yield from web_memory("Web process, after that export", process.pid)
    others = (partial(member.get, _ADDRESS, params={"format": name}) for name in _OTHER_FORMATS)
    yield Figure("The slowest of five other formats", max(map(seconds, others)), "s", growth=BULK)
    library.close()

    start = time.perf_counter()
    printed = library.run("export").stdout
    yield Figure("`cruxmap export`", time.perf_counter() - start, "s", 5, growth=BULK)
    assert printed.encode() == exported

    file = library.folder / library.write("all.bib", exported)
    with _empty_like(library) as empty:
        taken = _imported(empty, file, held, new=held)
        yield Figure("BibTeX import, into an empty library", taken, "s", 30, growth=BULK)
        assert _count(empty, "corpus_chunk") == held
        title = works(library.size)[-1].title
        with empty.serving() as link:
            found = Member(link).get("/api/v1/papers/", params={"q": title}).json()
        assert found["count"]
    taken = _imported(library, file, held, new=0)
    yield Figure("BibTeX import, into the library it came from", taken, "s", 30, growth=BULK)


def _imported(library: Library, file: Path, entries: int, new: int) -> float:
    """The seconds until every job is done: the papers are indexed, and compared for duplicates."""
    before = _count(library, "papers_paper")
    if library.is_server:
        ask = [*library.program, "health", "worker"]
        library.start("worker", stderr=subprocess.DEVNULL)
        eventually(
            lambda: not subprocess.run(ask, env=library.environment, capture_output=True).returncode
        )
    start = time.perf_counter()
    [result] = library.json("add", file)
    taken = time.perf_counter() - start
    library.close()
    assert (result["entries"], result["new_entries"], result["problems"]) == (entries, new, [])
    assert _count(library, "papers_paper") == before + new
    assert not _count(library, "papers_paper WHERE is_news")
    return taken


def _count(library: Library, rows: str) -> int:
    return int(library.sql(f"SELECT count(*) FROM {rows}")[0][0])


@contextmanager
def _empty_like(library: Library) -> Iterator[Library]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cruxmap-")))
        environment = {"CRUXMAP_DATABASE_URL": ""}
        if url := library.environment["CRUXMAP_DATABASE_URL"]:
            name = f"cruxmap_bench_empty_{uuid4().hex[:8]}"
            server = stack.enter_context(psycopg.connect(url, autocommit=True))
            server.execute(f"CREATE DATABASE {name}")
            stack.callback(server.execute, f"DROP DATABASE {name} WITH (FORCE)")
            environment["CRUXMAP_DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
            environment["CRUXMAP_REDIS_URL"] = stack.enter_context(OwnRedis(folder)).url
        empty = Library(folder, 0, environment)
        stack.callback(empty.close)
        # Makes its tables.
        empty.run("watch", "status")
        yield empty
