"""Reading five essays and finding their citations, against refextract on the same files.

refextract is run by the Python that CRUXMAP_BENCH_REFEXTRACT_PYTHON names. Given a file, it looks
for a list of references and reads only that. Forced, it is told that the whole text is such a list.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.figures import Figure
from benchmarks.speed.library import Library
from benchmarks.speed.works import SHARED, works

_PEER = "CRUXMAP_BENCH_REFEXTRACT_PYTHON"
_ROUNDS = 5
# The first pass includes imports, and for Cruxmap the start of the process that reads files.
_TIMED = """
import json, sys, time
from pathlib import Path
start = time.perf_counter()
{}
times = []
for _ in range(2):
    count = sum(len(found(Path(name))) for name in sys.argv[1:])
    times.append(time.perf_counter() - start)
    start = time.perf_counter()
print(json.dumps([*times, count]))
"""
_OURS = """
from cruxcore import sandbox
from corpus import readers
from corpus.citations import scanning
def found(path):
    reading = readers.read(path.read_bytes(), path.name)
    mentions = sandbox.call(scanning.mentions, reading, True, seconds=600)
    return [one for one in mentions if one.entry is None and not one.doubtful]
"""
_NORMAL = """
import refextract
def found(path):
    return refextract.extract_references_from_file(str(path))
"""
_FORCED = """
import refextract
def found(path):
    return refextract.extract_references_from_string(path.read_text("utf-8"))
"""


class _Result(NamedTuple):
    first: float
    warm: float
    found: float


def measure(library: Library) -> Iterator[Figure]:
    """No library is involved, so it is measured once for all of them."""
    yield from _figures()


@cache
def _figures() -> list[Figure]:
    peer = os.environ.get(_PEER, "")
    with tempfile.TemporaryDirectory() as folder:
        essays = _essays(Path(folder))
        ours = _run(sys.executable, _OURS, essays, _ROUNDS)
        figures = [
            Figure("Citations of five essays, in a fresh process", 1000 * ours.first, "ms"),
            Figure("Citations of five essays, warm", 1000 * ours.warm, "ms"),
            Figure("Citations of five essays, full citations found", ours.found),
        ]
        if not shutil.which(peer) or subprocess.run([peer, "-c", "import refextract"]).returncode:
            print(f"refextract is left out: {_PEER} names no Python with it.", file=sys.stderr)
            return figures
        # Forced, it takes most of a minute for each pass.
        for mode, code, rounds in (("normal", _NORMAL, _ROUNDS), ("forced", _FORCED, 1)):
            theirs, name = _run(peer, code, essays, rounds), f"refextract, {mode}"
            for when, own, its in (
                ("in a fresh process", ours.first, theirs.first),
                ("warm", ours.warm, theirs.warm),
            ):
                figures.append(Figure(f"{name}, {when}", 1000 * its, "ms"))
                figures.append(Figure(f"{name}, {when}, over ours", its / own, at_least=1))
            figures.append(Figure(f"{name}, rows returned", theirs.found))
    return figures


def _run(python: str, code: str, essays: list[Path], rounds: int) -> _Result:
    """The medians of so many fresh processes."""
    command = [python, "-c", _TIMED.format(code), *map(str, essays)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(rounds)]
    return _Result(*map(statistics.median, zip(*runs, strict=True)))


def _essays(folder: Path) -> list[Path]:
    """Copies, since refextract opens its input for writing."""
    texts = [path.read_text("utf-8") for path in sorted((SHARED / "essays").glob("*.txt"))]
    paths = []
    for number, text in enumerate(texts or _made_up()):
        paths.append(folder / f"essay-{number}.txt")
        paths[-1].write_text(text, "utf-8")
    return paths


def _made_up() -> Iterator[str]:
    """Five essays of twenty paragraphs, each of which cites a work in one of four ways."""
    rng, cited = random.Random(0), works(100)
    for first in range(5):
        paragraphs, references = ["An essay"], ["References"]
        for number, work in enumerate(cited[first::5], 1):
            author = work.authors[0].split()[-1]
            opening = rng.choice(
                [
                    f"{author} et al. ({work.year}) found this.",
                    f"This is the argument of the paper “{work.title}”.",
                    f"This was measured (arXiv:{work.arxiv_id}).",
                    f"This is known [{number}].",
                ]
            )
            paragraphs.append(f"{opening} {work.abstract}")
            references.append(f"[{number}] {', '.join(work.authors)}. {work.title}. {work.year}.")
        yield "\n\n".join([*paragraphs, *references])
