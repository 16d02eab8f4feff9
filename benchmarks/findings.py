"""Finding an abstract's main sentence and its results, on SciARG's computational linguistics set.

The rules were written from the training split. Run: python benchmarks/findings.py [train]
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from claims.drafting.rules import findings

_DATA = Path(__file__).resolve().parents[2] / "shared/benchmarks/sciarg_cl"
_RESULTS = {"result", "result_means", "observation", "conclusion"}


def main(split: str = "test") -> None:
    if not _DATA.exists():
        print("Main findings: skipped, as ../shared is absent.")
        return
    abstracts: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in (_DATA / f"{split}.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        abstracts[row["doc"]].append(row)
    right = first = results = 0
    picks: dict[str, list[bool]] = {"rules": [], "last sentence": []}
    for rows in abstracts.values():
        texts = [row["text"] for row in rows]
        right += rows[findings.main_sentence(texts)]["main"]
        first += rows[0]["main"]
        labels = [row["label"] in _RESULTS for row in rows]
        results += sum(labels)
        picks["rules"] += [labels[index] for index in findings.results(texts)]
        picks["last sentence"].append(labels[-1])
    print(f"SciARG {split}, main sentence of {len(abstracts)}: rules {right}, first one {first}")
    for name, hits in picks.items():
        print(
            f"  {results} results and conclusions, {name}: precision {sum(hits) / len(hits):.2f},"
            f" recall {sum(hits) / results:.2f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:2])
