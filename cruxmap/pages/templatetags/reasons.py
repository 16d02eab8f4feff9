"""What templates/reasons/why.html needs, so that any page can include it."""

from django import template

from cruxmap.claims import why
from cruxmap.claims.models import Claim, Link

register = template.Library()


@register.simple_tag
def explain(record: Claim | Link) -> why.Explanation:
    return why.of_claim(record) if isinstance(record, Claim) else why.of_link(record)
