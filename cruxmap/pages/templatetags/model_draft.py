"""The part of a paper's page that is there only when a language model is set."""

from django import template

from cruxmap.pages.views.library.llm_draft import panel

register = template.Library()
register.inclusion_tag("library/model_draft.html", name="model_draft")(panel)
