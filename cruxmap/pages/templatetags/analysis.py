"""What templates/analysis/why.html needs, so that any page can include it."""

from django import template

from claims.queries import explanations

register = template.Library()

register.simple_tag(explanations.of_claim, name="explain")
