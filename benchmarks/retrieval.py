"""How well search finds the abstracts that SciFact's claims cite: nDCG@10, through the product.

Run: python benchmarks/retrieval.py [--split train] [--keep FOLDER] [--postgres URL]
With the models, embedding the abstracts takes about five minutes. A kept library spares that.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from unittest.mock import patch

_DATA = Path(__file__).resolve().parents[2] / "shared" / "benchmarks" / "scifact"


def main() -> None:
    """In a process of its own, as Django cannot change to another library."""
    subprocess.run([sys.executable, __file__], check=True)


def _run(split: str, home: str, postgres: str) -> None:
    # A library of its own, whatever this shell is set up to use.
    for name in [n for n in os.environ if n.startswith("CRUXMAP_") and n != "CRUXMAP_MODELS"]:
        del os.environ[name]
    os.environ.update(
        CRUXMAP_HOME=home,
        CRUXMAP_DATABASE_URL=postgres,
        CRUXMAP_OFFLINE="1",
        DJANGO_SETTINGS_MODULE="cruxmap.settings",
    )
    from cruxcore.inference import availability
    from cruxmap.startup import open_library

    open_library()
    _fill()
    claims = _rows(f"claims_{split}.jsonl")
    print(f"SciFact {split}: {len(claims)} claims")
    with patch.dict(os.environ, CRUXMAP_MODELS="off"):
        _report("words alone", claims)
    if availability.has_embedder():
        _embed()
        _report("words and meaning", claims)
    else:
        print(f"Words and meaning: skipped. {availability.advice()}")


def _fill() -> None:
    from corpus.search import indexing
    from papers.models import Paper

    if not Paper.objects.exists():
        papers = [
            Paper(
                citekey=f"scifact{row['doc_id']}",
                csl={"title": row["title"], "abstract": " ".join(row["abstract"])},
            )
            for row in _rows("corpus.jsonl")
        ]
        for paper in papers:
            paper.derive()
        Paper.objects.bulk_create(papers)
    indexing.catch_up()


def _embed() -> None:
    from cruxcore.jobs import runner

    while runner.run_next():
        pass


def _report(name: str, claims: list[dict[str, Any]]) -> None:
    from corpus.search import passages

    gains, began = [], time.process_time()
    for claim in claims:
        cited = {f"scifact{pk}" for pk in claim["cited_doc_ids"]}
        hits = passages.find(claim["claim"], limit=10, any_words=True)
        places = [n for n, hit in enumerate(hits) if hit.chunk.paper.citekey in cited]
        gains.append(sum(map(_gain, places)) / sum(map(_gain, range(min(10, len(cited))))))
    each = 1000 * (time.process_time() - began) / len(claims)
    error = statistics.stdev(gains) / math.sqrt(len(gains))
    print(f"{name}: nDCG@10 {statistics.mean(gains):.3f} ± {error:.3f}, {each:.0f} CPU ms a query")


def _gain(place: int) -> float:
    return 1 / math.log2(place + 2)


def _rows(name: str) -> list[dict[str, Any]]:
    with (_DATA / name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    parser.add_argument("--keep", metavar="FOLDER", help="keep the library here, for the next run")
    parser.add_argument("--postgres", metavar="URL", default="", help="an empty database to use")
    options = parser.parse_args()
    if not _DATA.is_dir():
        print("Retrieval: skipped, as SciFact is not beside the checkout.")
    else:
        with tempfile.TemporaryDirectory() as scratch:
            _run(options.split, options.keep or scratch, options.postgres)
