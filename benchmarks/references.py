"""How well references are read, and whether the time is linear in the input.

The references are AnyStyle's, labelled by its authors. The parser is tuned on the even-numbered
lines and judged on the odd ones. Run: python benchmarks/references.py [--even]
"""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from corpus.citations.references.lists import entries
from corpus.citations.references.parsing import parse
from corpus.readers.reading import Reading
from cruxcore.text.normalize import letters
from papers.names import family_name

_GOLD = Path(__file__).resolve().parents[2] / "shared/benchmarks/references/anystyle_gold.jsonl"
_PARTICLES = {"van", "von", "de", "der", "den", "del", "di", "da", "du", "la", "le", "ten", "ter"}
_HOSTILE = (
    *(
        "A. ",
        "Aa, ",
        "Aa Bb, ",
        "Aa, B., ",
        "(",
        "“a ",
        "a? ",
        "1999 ",
        " - Aa",
        "[1] ",
        "Aa-",
        "a",
    ),
    *("http://a/\n", "10.1234/", "Aa, B. (1999). Cc dd.\n", "1. Aa\n\n", "[^a]: See Aa; ", "\n\n"),
)


def _gold_family(field: str) -> str:
    """The first family name in a labelled list of authors, by rules apart from the parser's."""
    first = re.split(r"[,;&(]| (?:and|et|und) ", field)[0]
    words = re.sub(r"\.(?=\w{2})", ". ", first).split()
    initial = [bool(re.fullmatch(r"(?:\w\.-?)+\w?|[A-Z-]{1,3}\.?|-?\w?\.", word)) for word in words]
    names = [word for word, short in zip(words, initial, strict=True) if not short]
    if len(names) < 2 or initial[-1]:
        return " ".join(names or words)
    # In "Del Rey, Lester" the comma follows the family name; in "Ann Lee, Bo Chen" it does not.
    second = re.match(r",\s*([^,;&]+?)(?:[,;&]| and |$)", field[len(first) :])
    if (second and not any(initial) and not second[1].startswith(("et al", "and ", "ed"))) and (
        all(len(word.strip(".")) < 2 or "." in word[:-1] for word in second[1].split()[1:])
    ):
        return first
    start = next((i for i, word in enumerate(names) if word.lower() in _PARTICLES), -1)
    return " ".join(names[start:])


def _comparisons(line: str) -> Iterator[tuple[str, str, str]]:
    """For each field that the line has: its name, the right value and the parser's."""
    reference = json.loads(line)
    gold = dict(reversed(reference["fields"]))
    written = parse(reference["text"])
    if "title" in gold:
        yield "title", letters(gold["title"]), letters(written.title)
    # A row of dashes stands for the author above, and holds no name to compare.
    if letters(gold.get("author", "")):
        first = family_name(written.authors[0]) if written.authors else ""
        yield "first author", letters(_gold_family(gold["author"])), letters(first)
    if year := re.search(r"(?<!\d)\d{4}(?!\d)", gold.get("date", "")):
        yield "year", year[0], str(written.year or "")


def _accuracy(even: bool) -> None:
    if not _GOLD.exists():
        print(f"Accuracy skipped: {_GOLD} is absent.")
        return
    counts: Counter[tuple[str, str]] = Counter()
    for line in _GOLD.read_text(encoding="utf-8").splitlines()[even::2]:
        for field, gold, read in _comparisons(line):
            counts[field, "right" if read == gold else "wrong" if read else "empty"] += 1
    print(f"{'Even' if even else 'Odd'}-numbered lines")
    for field in ("title", "first author", "year"):
        right, wrong, empty = (counts[field, result] for result in ("right", "wrong", "empty"))
        total = right + wrong + empty
        print(f"  {field:13}{right / total:6.1%} of {total} ({wrong} wrong, {empty} left empty)")


def _seconds(work: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    work(text)
    return time.process_time() - start


def _listed(text: str) -> object:
    return entries(Reading("text", f"References\n\n{text}"))


def _speed() -> None:
    entry = "[{}] Lee, A., and Chen, B. (2020). Counting sheep at scale. Sleep, 3(2), 1-9.\n\n"
    hundred = "".join(entry.format(number + 1) for number in range(100))
    print(
        f"A list of 100 entries: {min(_seconds(_listed, hundred) for _ in range(5)) * 1e3:.0f} ms"
    )
    print("Milliseconds for 10,000 and 40,000 characters of one string repeated (linear is ×4)")
    for unit in _HOSTILE:
        row = f"  {unit!r:28}"
        for name, work in (("parse", parse), ("entries", _listed)):
            short, long = (_seconds(work, unit * (size // len(unit))) for size in (10_000, 40_000))
            row += f"{name:>9} {short * 1e3:5.0f} {long * 1e3:5.0f} ×{long / max(short, 1e-6):3.1f}"
        print(row)


if __name__ == "__main__":
    _accuracy(even="--even" in sys.argv)
    _speed()
