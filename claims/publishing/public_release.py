"""A release as people outside the library read it: no members, short quotes, bare records."""

from collections.abc import Collection
from typing import Any

from claims.models import Debate, Publication
from claims.publishing import quote_limits
from claims.publishing.rows import Release
from claims.publishing.selection import select
from papers.models import Paper
from papers.record import ARXIV

# Listed, because an imported record can also hold its owner's notes and the paths of their files.
_CITING_FIELDS = {
    *("type", "genre", "title", "author", "editor", "issued", "container-title", "publisher"),
    *("publisher-place", "edition", "volume", "issue", "number", "page", "DOI", "ISBN", "ISSN"),
}
_CITING_CUSTOM = {"arxiv_category", "journal_ref"}


def for_site(debate: Debate, *, quotes: bool = True, include_private: bool = False) -> Release:
    return _trimmed(select([debate], include_private=include_private), quotes, ())


def for_publication(debate: Debate, *, include_private: bool = False) -> Release:
    """The server's public debates share each paper's allowance of quotes."""
    others = Publication.objects.exclude(debate=debate).values_list("contents__quote", flat=True)
    quoted = {int(pk) for quotes in others for pk in quotes or ()}
    return _trimmed(select([debate], include_private=include_private), True, quoted)


def _trimmed(release: Release, quotes: bool, quoted: Collection[int]) -> Release:
    release.attributions = [said for said in release.attributions if said.paper_id]
    ids = [passage.pk for passage in release.passages]
    allowed = quote_limits.within_allowance(ids, quoted) if quotes else set()
    for passage in release.passages:
        passage.quote = quote_limits.excerpt(passage.quote) if passage.pk in allowed else ""
        passage.prefix = passage.suffix = passage.comment = ""
    for paper in (*release.papers, *release.absorbed):
        paper.csl, paper.tags, paper.imported = _record(paper, quotes), [], None
    return release


def _record(paper: Paper, quotes: bool) -> dict[str, Any]:
    csl = {name: value for name, value in paper.csl.items() if name in _CITING_FIELDS}
    custom = paper.csl.get("custom") or {}
    csl["custom"] = {name: value for name, value in custom.items() if name in _CITING_CUSTOM}
    if str(paper.csl.get("URL")).startswith(("http://", "https://")):
        csl["URL"] = paper.csl["URL"]
    if quotes and paper.abstract:
        # arXiv gives its metadata away under CC0. Other abstracts are their publishers'.
        is_free = paper.catalogue == ARXIV and "abstract" not in paper.corrected
        csl["abstract"] = paper.abstract if is_free else quote_limits.excerpt(paper.abstract)
    return csl
