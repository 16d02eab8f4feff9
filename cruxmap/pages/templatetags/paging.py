"""The addresses of a list's other pages, for parts/pages.html."""

from django import template

register = template.Library()


@register.simple_tag(takes_context=True)
def page_address(context: template.RequestContext, number: int) -> str:
    """With several lists on a page, each has its own `parameter`, and its `anchor` to return to."""
    query, anchor = context.request.GET.copy(), context.get("anchor")
    query[context.get("parameter") or "page"] = str(number)
    return f"?{query.urlencode()}" + (f"#{anchor}" if anchor else "")
