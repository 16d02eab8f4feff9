"""How well stances are judged on SciFact's dev pairs: python benchmarks/stance.py

It needs the models and the sample data, and takes about three minutes of one core.
"""

import json
import math
import random
import time
from collections import Counter
from pathlib import Path
from typing import Any

from cruxcore.inference import availability
from cruxcore.inference.stance import Stance, judge
from cruxcore.text.normalize import words

FOLDER = Path(__file__).resolve().parents[2] / "shared/benchmarks/scifact"
LABELS = {"SUPPORT": "supports", "CONTRADICT": "rebuts", "NEI": "neutral"}
UNCITED = 80


def rows(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (FOLDER / name).read_text("utf-8").splitlines()]


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(1, whole):.1%})"


def report(judged: list[tuple[str, Stance]]) -> None:
    scores = []
    for label in LABELS.values():
        right = sum(truth == found.stance == label for truth, found in judged)
        said = sum(found.stance == label for _, found in judged)
        held = sum(truth == label for truth, _ in judged)
        scores.append(2 * right / max(1, said + held))
        print(
            f"{label:9} F1 {scores[-1]:.3f}, precision {share(right, said)},"
            f" recall {share(right, held)}"
        )
    print(f"macro-F1 {sum(scores) / len(scores):.3f} on {len(judged)} pairs")
    sure = [(truth, found.stance) for truth, found in judged if found.confident]
    for labels in (["supports", "rebuts"], ["supports"], ["rebuts"]):
        marks = [truth == said for truth, said in sure if said in labels]
        print(f"confident {' and '.join(labels)}: right {share(sum(marks), len(marks))}")
    evidence = [found for truth, found in judged if truth != "neutral"]
    covered = sum(found.confident for found in evidence)
    print(f"pairs that hold evidence and are marked confident: {share(covered, len(evidence))}")


def uncited(abstracts: dict[int, str]) -> list[tuple[str, str]]:
    """For a sample of claims, the uncited abstract that has most of their rarer words."""
    held = {key: set(words(text)) for key, text in abstracts.items()}
    counts = Counter(word for found in held.values() for word in found)
    pairs = []
    for claim in random.Random(0).sample(rows("claims_dev.jsonl"), UNCITED):
        asked = set(words(claim["claim"]))
        scores = {
            key: math.fsum(math.log(len(held) / counts[word]) for word in asked & found)
            for key, found in held.items()
            if key not in claim["cited_doc_ids"]
        }
        pairs.append((claim["claim"], abstracts[max(scores, key=scores.__getitem__)]))
    return pairs


def main() -> None:
    if not FOLDER.is_dir():
        print("Stance: skipped, as the sample data is not beside the checkout.")
        return
    if not availability.has_entailment():
        print(f"Stance: skipped. {availability.advice()}")
        return
    abstracts = {
        row["doc_id"]: " ".join(map(str.strip, row["abstract"])) for row in rows("corpus.jsonl")
    }
    pairs, began = rows("pairs_dev.jsonl"), time.process_time()
    print("Stance, SciFact dev")
    report(
        [
            (LABELS[p["label"]], judge(p["claim"], abstracts[p["doc_id"]], locate=False))
            for p in pairs
        ]
    )
    print(f"{(time.process_time() - began) / len(pairs):.2f} CPU seconds a pair", flush=True)
    found = [judge(*pair, locate=False) for pair in uncited(abstracts)]
    suggested = sum(each.stance != "neutral" for each in found)
    print(f"similar but uncited abstracts given a stance: {share(suggested, len(found))}")
    print(f"and marked confident: {share(sum(each.confident for each in found), len(found))}")


if __name__ == "__main__":
    main()
