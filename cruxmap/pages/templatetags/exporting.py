"""The menu that exports whichever list of papers a page shows, and a paper's further keys."""

from django import template
from django.http import QueryDict

from cruxmap.claims import bibliographies
from cruxmap.claims.selection import PaperFilter
from cruxmap.papers import export

register = template.Library()
register.filter("further_keys", export.further_keys)


@register.inclusion_tag("parts/export_menu.html")
def export_menu(
    chosen: QueryDict | None = None, label: str = "Download BibTeX", **named: object
) -> dict[str, object]:
    """The filters of claims/selection.py come as a query string, or by name."""
    filters = QueryDict(mutable=True)
    for name in (*named, *PaperFilter.base_filters):
        given = chosen.getlist(name) if chosen else [named.get(name)]
        if values := [str(value) for value in given if value]:
            filters.setlist(name, values)
    return {
        "query": filters.urlencode(),
        "formats": bibliographies.offered(filters),
        "label": label,
        "side": named.get("side"),
    }
