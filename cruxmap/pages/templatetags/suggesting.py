"""Suggestions, for the pages that point to the queue and for the queue itself."""

from django import template

from claims.suggestions import methods, waiting

register = template.Library()
register.filter("plain_method", methods.plain)


@register.simple_tag(takes_context=True)
def suggestions_waiting(context: template.Context) -> int:
    """The queue's own page has counted them already."""
    return context.get("suggestions_waiting") or waiting.queue().count()
