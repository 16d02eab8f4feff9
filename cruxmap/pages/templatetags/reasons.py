"""What templates/reasons/why.html needs, so that any page can include it."""

from django import template

from cruxmap.claims import why

register = template.Library()

register.simple_tag(why.of_claim, name="explain")
