"""What a claim picker takes from the page that it is on, to know the debate at hand."""

from django import template
from django.template import Context

from claims.models import Claim, Debate, Link, Suggestion
from claims.queries import membership
from cruxmap.pages.forms import current_debate
from papers.models import Paper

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


@register.inclusion_tag("debates/pieces/made_in.html", takes_context=True)
def made_in(context: Context, record: Claim | Link, id: str) -> dict[str, object]:
    """The field for the debate of what is added to this. It shows only if there is a choice."""
    request = context["request"]
    # A page has several such forms.
    known = vars(request).setdefault("made_in", {})
    if record not in known:
        chosen = current_debate.debate_for(record, current_debate.slug_of(request))
        debates = membership.debates_of(record)
        if len(debates) > 1 and chosen and chosen not in debates:
            debates.insert(0, chosen)
        known[record] = {"chosen": chosen, "debates": debates}
    return {"id": id, **known[record]}
