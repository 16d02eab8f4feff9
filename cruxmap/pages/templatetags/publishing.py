"""Other people's words, cut to what the page's reader may be shown."""

from django import template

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
