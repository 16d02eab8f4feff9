"""Every paper out as BibTeX, and that file into an empty library and back into its own."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.speed.figures import BULK, Figure, seconds
from benchmarks.speed.library import Library, Member
from benchmarks.speed.starting import web_memory
from benchmarks.speed.works import works

_ADDRESS = "/api/v1/bibliography/"
_OTHER_FORMATS = ("biblatex", "ris", "csl-json", "csv", "apa")


def measure(library: Library) -> Iterator[Figure]:
    held = library.count("papers_paper")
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
    with library.empty() as empty:
        # Makes its tables.
        empty.run("watch", "off")
        taken = _imported(empty, file, held, new=held)
        yield Figure("BibTeX import, into an empty library", taken, "s", 30, growth=BULK)
        assert empty.count("corpus_chunk") == held
        title = works(library.size)[-1].title
        with empty.serving() as link:
            found = Member(link).get("/api/v1/papers/", params={"q": title}).json()
        assert found["count"]
    taken = _imported(library, file, held, new=0)
    yield Figure("BibTeX import, into the library it came from", taken, "s", 30, growth=BULK)


def _imported(library: Library, file: Path, entries: int, new: int) -> float:
    """The seconds until every job is done: the papers are indexed, and compared for duplicates."""
    before = library.count("papers_paper")
    if library.is_server:
        library.start_worker()
    start = time.perf_counter()
    [result] = library.json("add", file)
    taken = time.perf_counter() - start
    library.close()
    assert (result["entries"], result["new_entries"], result["problems"]) == (entries, new, [])
    assert library.count("papers_paper") == before + new
    assert not library.count("papers_paper WHERE is_news")
    return taken
