"""Suggestions, for the pages that point to the queue and for the queue itself."""

from django import template

from cruxmap.claims.suggestions import methods, waiting

register = template.Library()
register.filter("plain_method", methods.plain)


@register.simple_tag
def suggestions_waiting() -> int:
    return waiting.queue().count()
