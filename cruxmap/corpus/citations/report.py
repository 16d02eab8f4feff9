"""A paper's citations, as the command line and the API give them."""

from collections import Counter
from typing import Any

from django.db.models import QuerySet

from cruxmap.corpus.models import Citation
from cruxmap.papers.models import Paper


def rows(paper: Paper) -> QuerySet[Citation]:
    """The citations in the paper's text; for want of a text, those that a debate file lists."""
    citations = paper.citations.select_related("paper").prefetch_related("paper__identifiers")
    return citations.exclude(document=None) if paper.has_full_text else citations


def of(paper: Paper) -> list[dict[str, Any]]:
    return [describe(citation) for citation in rows(paper)]


def describe(citation: Citation) -> dict[str, Any]:
    cited = citation.paper
    fields = ("citekey", "title", "arxiv_id", "doi")
    return {
        "text": citation.text,
        "sentence": citation.sentence,
        "arxiv_id": citation.arxiv_id or None,
        "doi": citation.doi or None,
        "state": citation.state,
        "paper": {name: getattr(cited, name) for name in fields} if cited else None,
        "candidates": citation.candidates,
        "findings": citation.findings,
    }


def summary(paper: Paper) -> str:
    """Such as "citations: 19 resolved, 1 pending". Empty if there are none."""
    states = Counter(rows(paper).values_list("state", flat=True))
    counts = [f"{states[state]} {state}" for state in Citation.State.values if states[state]]
    return f"citations: {', '.join(counts)}" if counts else ""
