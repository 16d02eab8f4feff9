"""What other pages show of senses and readings. Each tag makes its own queries."""

from collections.abc import Iterable

from django import template
from django.utils.text import get_text_list

from claims.models import Claim, Debate, Definition, Link
from claims.queries import opposite_readings, senses
from papers.models import Paper

register = template.Library()


@register.simple_tag
def senses_of(claim: Claim) -> dict[str, Iterable[Definition]]:
    """The senses that it names, and the others that it could."""
    rows = Definition.objects.active().select_related("source")
    used = list(rows.filter(claims=claim))
    return {"used": used, "others": rows.exclude(claims=claim)}


@register.inclusion_tag("comparison/verbal.html", takes_context=True)
def possibly_verbal(context: template.RequestContext, link: Link) -> dict[str, object]:
    """A note if the link is a rebuttal across senses. One query serves the whole request."""
    kept = vars(context.request)
    if "named_senses" not in kept:
        kept["named_senses"] = senses.named()
    terms = kept["named_senses"].crossed(link.kind, link.source_claim_id, link.target_claim_id)
    return {"terms": get_text_list([f"“{term}”" for term in terms], "and")}


@register.simple_tag
def debate_reading_both_ways(paper: Paper) -> Debate | None:
    return opposite_readings.debate_showing(paper)
