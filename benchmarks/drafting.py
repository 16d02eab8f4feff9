"""How well essays' outlines match the debates in ../shared/debates, whose labels are a model's.

A quote states a thesis or a reason when it holds one of its fragments and has at most 400
characters. Reasons are sought among an essay's first 15 claims.
Run: python benchmarks/drafting.py [DEBATE ...]
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from claims.drafting.rules import essay, matching
from claims.drafting.rules.proposals import Cited, Proposal
from corpus import readers
from corpus.citations.finding import find
from corpus.readers.reading import Reading
from cruxcore.text import normalize

_SHARED = Path(__file__).resolve().parents[2] / "shared"
_EXAMPLE_QUESTION = "Do large language models understand?"


def _read(path: Path) -> tuple[Reading, list[Cited]]:
    reading = readers.read(path.read_bytes(), path.name)
    return reading, [
        Cited(m.start, m.end, index if m.entry is None else m.entry, m.listed, m.doubtful)
        for index, m in enumerate(find(reading))
    ]


def _states(quote: str, fragments: list[str]) -> bool:
    return len(quote) <= 400 and any(
        normalize.letters(f) in normalize.letters(quote) for f in fragments
    )


def _side(claims: list[Proposal], claim: Proposal) -> str:
    """Towards the position: a reply to an objection supports it."""
    above = "supports" if claim.parent is None else _side(claims, claims[claim.parent])
    return "supports" if above == claim.kind else "rebuts"


def _score(path: Path, question: str, expected: dict[str, Any]) -> Counter[str]:
    reading, citations = _read(path)
    outline = essay.outline(reading, citations, question)
    tally = Counter(essays=1, expected=len(expected["reasons"]))
    if not (thesis := outline.thesis):
        return tally
    claims = outline.claims
    offers = [reading.text[thesis.start : thesis.end], *(o.quote for o in outline.alternatives)]
    tally["first"] += _states(offers[0], expected["thesis"])
    tally["offered"] += any(_states(offer, expected["thesis"]) for offer in offers)
    tally["answers"] += matching.answer(question, thesis.text, reading) == expected["answer"]
    tally["claims"] += len(claims) + 1
    tally["loose"] += sum(c.parent is not None and c.parent >= i for i, c in enumerate(claims))
    for reason in expected["reasons"]:
        stating = [
            c for c in claims[:15] if _states(reading.text[c.start : c.end], reason["fragments"])
        ]
        tally["reasons"] += bool(stating)
        tally["sides"] += bool(stating) and _side(claims, stating[0]) == reason["side"]
    return tally


def _print(name: str, t: Counter[str]) -> None:
    print(
        f"{name}: thesis first {t['first']}/{t['essays']}, offered {t['offered']}/{t['essays']};"
        f" answer {t['answers']}/{t['essays']}; reasons {t['reasons']}/{t['expected']},"
        f" {t['sides']} on the right side; {t['claims']} claims, {t['loose']} loose"
    )


def _example() -> None:
    for path in sorted((_SHARED / "essays").glob("*.txt")):
        reading, citations = _read(path)
        began = time.process_time()
        outline = essay.outline(reading, citations, _EXAMPLE_QUESTION)
        seconds = time.process_time() - began
        claims = [outline.thesis, *outline.claims] if outline.thesis else []
        starts = {start for claim in claims for start in claim.citations}
        works = {c.work for c in citations if c.start in starts and not c.doubtful}
        answer = matching.answer(_EXAMPLE_QUESTION, claims[0].text if claims else "", reading)
        print(f"{path.name}: {answer!r}, {len(claims)} claims, {len(works)} works, {seconds:.2f} s")


def main(names: list[str]) -> None:
    if not _SHARED.exists():
        print("Drafting: skipped, as ../shared is absent.")
        return
    total: Counter[str] = Counter()
    for path in sorted(_SHARED.glob("debates/*/expected.json")):
        if names and path.parent.name not in names:
            continue
        debate = json.loads(path.read_bytes())
        for expected in debate["essays"]:
            tally = _score(path.parent / expected["file"], debate["question"], expected)
            _print(f"{path.parent.name}/{expected['file']}", tally)
            total.update(tally)
    _print("All", total)
    _example()


if __name__ == "__main__":
    main(sys.argv[1:])
