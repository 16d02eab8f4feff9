"""Checking a link against its paper: see claims/queries/unchecked_links.py."""

from claims.models import Claim, Debate, Link, LinkQuerySet
from claims.queries import unchecked_links
from claims.services import links, tagging, validation, withdrawal
from corpus.factcheck import findings
from corpus.factcheck.report import Excerpt
from corpus.services import passages
from cruxcore.errors import Invalid
from cruxcore.history.log import Actor, writing
from papers.models import Paper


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
    validation.not_withdrawn(link, "link")
    confirm(actor, _paper(link), link.target, quote, link.kind)
    link.refresh_from_db()


@writing()
def refute(actor: Actor, link: Link) -> None:
    link.refresh_from_db()
    validation.not_withdrawn(link, "link")
    withdrawal.withdraw(actor, link, "The paper does not say this.")


def _paper(link: Link) -> Paper:
    if not link.source_paper:
        raise Invalid("Only a link from a paper can be checked against the paper.")
    return link.source_paper


def unchecked(links: LinkQuerySet) -> LinkQuerySet:
    """Those that are only an essay's word."""
    return links.filter(unchecked_links.is_unchecked())
