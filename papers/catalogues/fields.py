"""The parts of a record that are built in the same way for every catalogue."""

import re
from collections.abc import Iterable
from typing import Any

from cruxcore.text.normalize import one_line
from papers import identifiers
from papers.catalogues import markup
from papers.record import ARXIV, DOI, Csl, WorkId


def filled(fields: Csl) -> Csl:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value}


def issued(parts: Iterable[Any]) -> Csl:
    """A CSL date from a year, month and day, as far as they are known."""
    known = []
    for part in parts:
        if not str(part).isdecimal() or not int(part):
            break
        known.append(int(part))
    return {"date-parts": [known[:3]]} if known else {}


def with_subtitle(title: str, subtitle: str) -> str:
    if not title or title.casefold().endswith(subtitle.casefold()):
        return title or subtitle
    return f"{title}{'' if title.endswith((':', '?', '!', '.')) else ':'} {subtitle}"


def preprint(arxiv_id: str, title: str, abstract: str) -> Csl:
    """What every arXiv paper's record has, whichever catalogue describes it."""
    return {
        "type": "article",
        "publisher": "arXiv",
        "URL": WorkId(ARXIV, arxiv_id).address,
        "title": markup.unescaped(one_line(title)),
        "abstract": markup.unescaped(one_line(abstract)),
    }


def registered(doi: str) -> WorkId:
    """A DOI exactly as its registry gives it: unlike one in prose, it may end in punctuation."""
    parsed = identifiers.parse(doi)
    if parsed and parsed.scheme == ARXIV:
        return parsed
    if not re.fullmatch(r"10\.[\d.]+/[^\x00-\x1f]+", doi):
        raise ValueError(f"{doi!r} is not a DOI")
    return WorkId(DOI, doi.lower())


def works_named(texts: Iterable[str]) -> tuple[WorkId, ...]:
    """The arXiv ids and DOIs among the texts, each once."""
    parsed = (identifiers.parse(text) for text in texts)
    return tuple(dict.fromkeys(work for work in parsed if work and work.scheme in (ARXIV, DOI)))
