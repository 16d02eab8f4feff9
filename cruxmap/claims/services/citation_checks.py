"""Checking an essay's word for what a paper says against the paper: see claims/cited.py."""

from cruxmap.claims import cited
from cruxmap.claims.models import Claim, Debate, Link, LinkQuerySet
from cruxmap.claims.services import checks, links, tagging, withdrawal
from cruxmap.corpus import passages
from cruxmap.corpus.checking import findings
from cruxmap.corpus.checking.report import Excerpt
from cruxmap.errors import Invalid
from cruxmap.history.log import Actor, writing
from cruxmap.papers.models import Paper


def closest(paper: Paper, words: str, limit: int = 3) -> list[Excerpt]:
    """The paper's own passages closest to a claim. Empty if it has no text and no abstract."""
    return findings.closest(paper, words, limit)


@writing()
def confirm(
    actor: Actor,
    paper: Paper,
    claim: Claim | Link,
    quote: str,
    kind: str = "supports",
    debate: Debate | None = None,
) -> Link:
    """Make these words of the paper its finding for the claim. The link is made if need be."""
    if not quote.strip():
        raise Invalid("Choose a passage of the paper.", "quote")
    passage = passages.quote(actor, paper, quote)
    link = tagging.tag(actor, paper, kind, claim, passage=passage, debate=debate)
    links.edit(actor, link, basis=links.usual_basis(paper))
    return link


def closest_to_link(link: Link, words: str = "") -> list[Excerpt]:
    """Those of the link's paper that are closest to these words, or else to what it points at."""
    return closest(_paper(link), words.strip() or str(link.target))


@writing()
def confirm_link(actor: Actor, link: Link, quote: str) -> None:
    # Or `confirm` would make a new link in its place.
    link.refresh_from_db()
    checks.not_withdrawn(link, "link")
    confirm(actor, _paper(link), link.target, quote, link.kind)
    link.refresh_from_db()


@writing()
def refute(actor: Actor, link: Link) -> None:
    link.refresh_from_db()
    checks.not_withdrawn(link, "link")
    withdrawal.withdraw(actor, link, "The paper does not say this.")


def _paper(link: Link) -> Paper:
    if not link.source_paper:
        raise Invalid("Only a link from a paper can be checked against the paper.")
    return link.source_paper


def unchecked(links: LinkQuerySet) -> LinkQuerySet:
    """Those that are only an essay's word."""
    return links.filter(cited.is_unchecked())
