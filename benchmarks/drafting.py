"""How much of the example debate the draft proposes, and how often its links are right.

The example is model-labelled, and the rules were written with its essays in view; the microtexts
were labelled by their authors. Run: python benchmarks/drafting.py
"""

import json
from collections import Counter, defaultdict
from importlib.resources import files
from math import comb
from pathlib import Path

from cruxmap.claims.suggestions.drafting import essay, statements
from cruxmap.corpus import readers
from cruxmap.corpus.anchors import Haystack
from cruxmap.corpus.citations.finding import find
from cruxmap.corpus.readers.reading import Reading

_SHARED = Path(__file__).resolve().parents[2] / "shared"
_EXAMPLE = files("cruxmap") / "examples" / "do-language-models-understand.json"


def _essay(path: Path) -> Counter[str]:
    reading = readers.read(path.read_bytes(), path.name)
    cited = [statements.Cited(m.start, m.end, None, m.listed) for m in find(reading, prose=True)]
    draft, prose = essay.draft(reading, cited), statements.of(reading, cited)
    chosen = [s for s in prose if any(s.start <= c.start < s.end for c in draft.claims)]
    longest = sorted(prose, key=lambda s: -len(s.text))[: len(chosen)]
    haystack = Haystack(reading.text)
    tally = Counter(
        sentences=len(prose), chosen=len(chosen), claims=len(draft.claims), links=len(draft.links)
    )
    for claim in json.loads(_EXAMPLE.read_bytes())["claims"]:
        places = [
            span
            for said in claim.get("attributions", ())
            if said.get("paper") == path.stem and said.get("passage")
            for span in haystack.find_fingerprint(said["passage"]["fingerprint"])
        ]
        if places:
            fits = {s for s in prose if any(a < s.end and s.start < b for a, b in places)}
            misses = comb(len(prose) - len(fits), len(chosen)) / comb(len(prose), len(chosen))
            tally["anchored"] += 1
            tally["proposed"] += not fits.isdisjoint(chosen)
            tally["longest"] += not fits.isdisjoint(longest)
            tally["random, in thousandths"] += round(1000 * (1 - misses))
    return tally


def _print(name: str, tally: Counter[str]) -> None:
    anchored = tally["anchored"]
    print(
        f"{name}: {tally['proposed']} of {anchored} ({tally['proposed'] / anchored:.0%});"
        f" at random {tally['random, in thousandths'] / 1000 / anchored:.0%},"
        f" longest sentences {tally['longest'] / anchored:.0%};"
        f" {tally['claims']} claims from {tally['chosen']} of {tally['sentences']} sentences,"
        f" {tally['links']} links"
    )


def _microtexts() -> None:
    """A link is right if the corpus has one of that kind, that way, between units of its ends."""
    folder = _SHARED / "benchmarks/microtexts"
    units, labelled = defaultdict(list), defaultdict(list)
    for name, rows in ("units", units), ("relations", labelled):
        for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines():
            row = json.loads(line)
            rows[row["doc"]].append(row)
    made: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for name, parts in units.items():
        text = " ".join(part["text"] for part in parts)
        draft = essay.draft(Reading("text", text))
        covered = {
            claim.start: {
                part["text"]
                for part in parts
                if claim.start <= text.index(part["text"]) + len(part["text"]) // 2 < claim.end
            }
            for claim in draft.claims
        }
        for link in draft.links:
            made[link.kind] += 1
            right[link.kind] += any(
                row["source"] in covered[link.source]
                and row["target"] in covered[link.target]
                and (row["label"] == "support") == (link.kind == "supports")
                for row in labelled[name]
            )
    told = ", ".join(f"{kind} {right[kind]} of {made[kind]}" for kind in sorted(made))
    print(f"Microtexts, links right: {told}; the corpus has {sum(map(len, labelled.values()))}")


def main() -> None:
    if not _SHARED.exists():
        print("Drafting: skipped, as ../shared is absent.")
        return
    total: Counter[str] = Counter()
    for path in sorted((_SHARED / "essays").glob("*.txt")):
        tally = _essay(path)
        _print(path.name, tally)
        total += tally
    _print("The example's anchored claims", total)
    _microtexts()


if __name__ == "__main__":
    main()
