"""What is public, and other people's words, cut to what the page's reader may be shown."""

from django import template
from django.conf import settings
from django.urls import reverse

from cruxmap.claims import scope
from cruxmap.claims.models import Claim, Debate
from cruxmap.claims.openness import Openness
from cruxmap.corpus.models import Passage
from cruxmap.pages.publishing.public import Public
from cruxmap.papers.models import Paper

register = template.Library()


@register.simple_tag(takes_context=True)
def quote_of(context: template.Context, passage: Passage) -> str:
    public: Public | None = context.get("public")
    return public.quote(passage) if public else passage.quote


@register.simple_tag(takes_context=True)
def abstract_of(context: template.Context, paper: Paper) -> str:
    public: Public | None = context.get("public")
    return public.abstract(paper) if public else paper.abstract


@register.simple_tag
def public_debates() -> list[Debate]:
    return Openness().tops()


@register.filter
def public_through(debate: Debate) -> Debate | None:
    return Openness().through(debate)


@register.filter
def is_public(record: Debate | Claim) -> bool:
    openness = Openness()
    if isinstance(record, Debate):
        return bool(openness.through(record))
    reached = scope.positions_of(record) if openness.tops() else ()
    return any(openness.through(position.debate) for position in reached)


@register.simple_tag(takes_context=True)
def public_address(context: template.RequestContext, debate: Debate) -> str:
    path = reverse("debate", args=[debate.slug])
    return settings.URL + path if settings.URL else context.request.build_absolute_uri(path)
