"""The menu that exports whichever list of papers a page shows, and a paper's further keys."""

from django import template
from django.http import QueryDict

from claims.formats import bibliographies
from claims.queries.paper_filters import PaperFilter
from papers.services import export

register = template.Library()
register.filter("further_keys", export.further_keys)


@register.inclusion_tag("parts/export_menu.html")
def export_menu(
    chosen: QueryDict | None = None, label: str = "Download BibTeX", **named: object
) -> dict[str, object]:
    """The filters of claims/queries/paper_filters.py come as a query string, or by name."""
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
