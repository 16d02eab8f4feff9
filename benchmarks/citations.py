"""How often references are linked rightly, and planted errors caught, by the whole product.

References to records of the mirror's arXiv sample are written in several styles, some with an
error and some with an oddity that is sound. Run: python benchmarks/citations.py [SEED]
"""

import gzip
import importlib
import json
import random
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

_SHARED = Path(__file__).resolve().parents[2] / "shared"
_PER_STYLE = 40
_ACCUSATIONS = {"wrong-identifier", "wrong-author", "wrong-year", "retracted"}


@dataclass(frozen=True)
class _Reference:
    meant: str
    # Given and family names.
    names: tuple[tuple[str, str], ...]
    title: str
    year: int
    arxiv_id: str = ""
    venue: str = "arXiv preprint"
    planted: str = ""

    def authors(self, shape: str, last: str = ", ") -> str:
        written = [shape.format(given=g, initial=g[0], family=f) for g, f in self.names]
        if len(written) > 4:
            return f"{written[0]} et al."
        return last.join(filter(None, (", ".join(written[:-1]), written[-1])))

    def where(self, prefix: str) -> str:
        return f" {prefix}{self.arxiv_id}" if self.arxiv_id else ""


_STYLES: dict[str, Callable[[int, _Reference], str]] = {
    "apa": lambda _, r: (
        f"{r.authors('{family}, {initial}.', ', & ')} ({r.year}). {r.title}. *{r.venue}*."
        + r.where("https://doi.org/10.48550/arXiv.")
    ),
    "ieee": lambda n, r: (
        f'[{n}] {r.authors("{initial}. {family}", " and ")}, "{r.title}," {r.venue}, {r.year}.'
        + r.where("arXiv:")
    ),
    "vancouver": lambda n, r: (
        f"{n}. {r.authors('{family} {initial}').rstrip('.')}. {r.title}. {r.venue}. {r.year}."
        + r.where("Available from: https://arxiv.org/abs/")
    ),
    "chicago": lambda n, r: (
        f"[^{n}]: {r.authors('{given} {family}', ' and ')}, “{r.title},” {r.venue} ({r.year})."
        + r.where("https://arxiv.org/pdf/")
    ),
    "acl": lambda _, r: (
        f"{r.authors('{given} {family}', ', and ').rstrip('.')}. {r.year}. {r.title}. {r.venue}."
        + r.where("CoRR, abs/")
    ),
    "bullets": lambda _, r: (
        f"- [{r.title}](https://arxiv.org/abs/{r.arxiv_id})"
        f" ({r.authors('{family}', ' & ')}, {r.year})"
        if r.arxiv_id
        else f"- **{r.title}** by {r.authors('{given} {family}', ' and ')} ({r.year})"
    ),
}


def _sound(record: dict[str, Any], chance: random.Random) -> _Reference:
    names = tuple(name.rpartition(" ")[::2] for name in record["authors"])
    reference = _Reference(record["arxiv_id"], names, record["title"], int(record["published"][:4]))
    if chance.random() < 0.5:
        reference = replace(reference, arxiv_id=reference.meant)
    if chance.random() < 0.25:
        reference = replace(reference, year=reference.year + 1, venue="Proceedings of ICML")
    return reference


def _varied(sound: _Reference, other: _Reference, style: str, chance: random.Random) -> _Reference:
    (given, family), *rest = sound.names
    main = sound.title.partition(":")[0]
    slip = f"{sound.meant[:-1]}{(int(sound.meant[-1]) + 1) % 10}"
    letter = next(c for c in "KRTMBDGV" if c not in given.upper() + family[0])
    errors = [
        replace(sound, arxiv_id=other.meant, planted="wrong-identifier"),
        replace(sound, arxiv_id=slip, planted="wrong-identifier"),
        replace(sound, names=((f"{letter}ara", family), *rest), planted="wrong-author"),
        replace(sound, names=(("Ida", "Brandvold"), *rest), planted="wrong-author"),
        replace(sound, year=sound.year - 3, planted="wrong-year"),
    ]
    shortened = replace(sound, title=main) if len(main.split()) > 3 else sound
    varied = chance.choice([*errors, shortened, shortened, sound, sound, sound])
    # A style that gives no initials cannot show a wrong one.
    return sound if _STYLES[style](1, varied) == _STYLES[style](1, sound) else varied


def _score(name: str, references: list[_Reference], cited: list[Any]) -> Counter[str]:
    tally: Counter[str] = Counter()
    entries = [citation for citation in cited if citation["form"] == "reference"]
    meant = {reference.meant for reference in references}
    for entry in entries:
        if entry["state"] == "resolved" and entry["paper"]["arxiv_id"] not in meant:
            tally["wrong links"] += 1
            print(f"{name}: wrong link: {entry['text']}")
        tally["stubs"] += entry["state"] == "unverified"
    for reference in references:
        linked = [e for e in entries if e["paper"] and e["paper"]["arxiv_id"] == reference.meant]
        found = {finding["kind"] for entry in linked for finding in entry["findings"]}
        false = (found & _ACCUSATIONS) - {reference.planted}
        tally["references"] += 1
        tally["right links"] += bool(linked)
        tally["errors planted"] += bool(reference.planted)
        tally["errors caught"] += reference.planted in found
        tally["false findings"] += len(false)
        if not linked or false or (reference.planted and reference.planted not in found):
            outcome = sorted(found & _ACCUSATIONS) if linked else "not linked"
            print(
                f"{name}: {reference.planted or 'sound'}, {outcome}: {_STYLES[name](1, reference)}"
            )
    return tally


def main() -> None:
    sys.path.insert(0, str(_SHARED / "tools"))
    library = importlib.import_module("trial").Library()
    chance = random.Random(int(sys.argv[1]) if sys.argv[1:] else 1)
    with gzip.open(_SHARED / "papers/arxiv-sample.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines]
    # Each style needs a given name and a family name to write.
    records = [r for r in records if r["authors"] and all(" " in a for a in r["authors"])]
    chance.shuffle(records)
    tally: Counter[str] = Counter()
    for name, style in _STYLES.items():
        references = [
            _varied(_sound(records.pop(), chance), _sound(records.pop(), chance), name, chance)
            for _ in range(_PER_STYLE)
        ]
        essay = library.scratch / f"{name}.md"
        entries = (style(number, r) for number, r in enumerate(references, 1))
        essay.write_text("\n\n".join((f"# In {name}", "## References", *entries)), "utf-8")
        [added] = library.add(essay)
        tally.update(_score(name, references, library.citations(added["citekey"])))
    print("; ".join(f"{name} {tally[name]}" for name in sorted({*tally, "wrong links"})))


if __name__ == "__main__":
    main()
