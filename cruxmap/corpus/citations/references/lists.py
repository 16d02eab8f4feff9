"""Find the entries of a text's reference lists."""

import re
from typing import NamedTuple

from cruxmap.corpus.citations.mention import Written
from cruxmap.corpus.citations.references import labels
from cruxmap.corpus.citations.references.parsing import parse
from cruxmap.corpus.readers.reading import Reading


class Entry(NamedTuple):
    start: int
    end: int
    # "3" for "[3]" or "3.", "Smi20" for "[Smi20]", "^a" for the note "[^a]: …", or empty.
    label: str
    written: Written


def entries(reading: Reading) -> list[Entry]:
    found, listed = [], False
    for block in re.finditer(r"[^\n]+(?:\n[^\n]+)*", reading.text):
        opening = labels.opening(reading.text, block.start())
        if len(block[0]) < 50 and re.search(r"(?i)references|bibliography|sources|cited", block[0]):
            listed = True
        elif listed or opening.label.startswith("^"):
            written = parse(block[0])
            if written.authors and (written.year or written.url or written.identifiers):
                found.append(Entry(opening.end, block.end(), opening.label, written))
    return found
