"""What a claim picker takes from the page that it is on, to know the debate at hand."""

from django import template
from django.template import Context

from cruxmap.claims.models import Claim, Debate, Link, Suggestion
from cruxmap.papers.models import Paper

register = template.Library()


@register.simple_tag(takes_context=True)
def page_subject(context: Context) -> str:
    """Such as "claim:12". Its debates are looked up only if the picker is used."""
    for name in ("debate", "suggestion", "claim", "link", "paper"):
        record = context.get(name)
        if isinstance(record, Suggestion) and record.paper_id:
            return f"paper:{record.paper_id}"
        if isinstance(record, Debate | Claim | Link | Paper):
            return f"{record._meta.model_name}:{record.pk}"
    return ""
