"""Telling a bibliography from an essay, and one format from another, by what the file holds."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath

from cruxmap import limits
from cruxmap.errors import Unreadable
from cruxmap.papers.bibliography import (
    bibtex_reading,
    csl_json_reading,
    ris_reading,
    table_reading,
)
from cruxmap.papers.bibliography.entry import Parsed

_SUFFIXES = {
    **dict.fromkeys((".bib", ".bibtex", ".biblatex"), "bibtex"),
    **dict.fromkeys((".json", ".csljson"), "csl-json"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".ris": "ris",
}

READERS = {
    "bibtex": bibtex_reading.read,
    "ris": ris_reading.read,
    "csl-json": csl_json_reading.read,
    "csv": table_reading.read,
}
# These are quick: they find where each entry is, and read none of them.
_FINDERS: dict[str, Callable[[str], Iterable[object]]] = {
    "bibtex": bibtex_reading.find,
    "ris": ris_reading.find,
    "csl-json": csl_json_reading.find,
    "csv": table_reading.find,
}
_SAMPLE = 200_000
_HEADING = 200
_BLOCK = re.compile(r"(?m)(?:^|(?<=[})]))[ \t,]*(?=@[ \t]*\w+\s*[{(])")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_CSL_FIELD = re.compile(r'(?i)"(?:title|author|issued|DOI)"\s*:')


def recognise(text: str, name: str) -> str | None:
    """The format, or None for an essay. The name counts only when the content settles nothing."""
    sample = text[:_SAMPLE].removeprefix("\ufeff")
    if _JSON.match(sample) and _CSL_FIELD.search(sample):
        return "csl-json"
    if _is_ris(sample):
        return "ris"
    if _is_bibtex(sample):
        return "bibtex"
    head = table_reading.header(sample)
    # An essay may hold a table of titles and authors.
    if head and head.separator != "|" and {"itemtype", "publicationyear"} & set(head.columns):
        return "csv"
    return _SUFFIXES.get(PurePosixPath(name).suffix.lower())


def read(text: str, format: str) -> Parsed:
    """Raises `Unreadable` if there is nothing to import, or too much."""
    _check_count(_FINDERS[format](text))
    parsed = READERS[format](text)
    _check_count(parsed.entries)
    if not any(entry.names_a_work for entry in parsed.entries):
        causes = [f"Line {line}: {message}" for line, message in parsed.problems[:3]]
        raise Unreadable(
            " ".join(["no entry with a title, an author or an identifier could be read.", *causes])
        )
    return replace(parsed, format=format)


def _check_count(entries: Iterable[object]) -> None:
    if any(True for _ in islice(entries, limits.ENTRIES, None)):
        raise Unreadable(f"it has more than {limits.ENTRIES:,} entries. Export it in parts.")


def _is_ris(sample: str) -> bool:
    lines = [line.strip() for line in sample.splitlines() if line.strip()][:200]
    tags = [line[:2].upper() for line in lines if ris_reading.TAGGED.match(line)]
    opens = any(line[:2].upper() == "TY" and ris_reading.TAGGED.match(line) for line in lines[:10])
    return opens and len(tags) > max(1, len(lines) // 5) and "```" not in sample


def _is_bibtex(sample: str) -> bool:
    """Whether it is entries and little else: an essay may end with how to cite it."""
    before, *blocks = _BLOCK.split(re.sub(r"(?m)^[ \t]*%.*", "", sample))
    if not any("=" in block for block in blocks):
        return False
    # The sample may end in the middle of its last entry.
    whole = blocks[:-1] if len(sample) >= _SAMPLE - 1 else blocks
    between = (block[block.rfind("}") + 1 :] for block in whole if "}" in block)
    prose = "".join(part.strip() for part in (before, *between))
    entries = sum(map(len, blocks))
    is_markup = re.search(r"```|\\(?:documentclass|begin)|<pre", prose + before)
    return not is_markup and len(prose) <= max(min(_HEADING, entries // 2), entries // 20)
