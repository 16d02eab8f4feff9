from django import template

from cruxmap.papers import duplicates
from cruxmap.papers.models import Merge, Paper

register = template.Library()


@register.inclusion_tag("versions/notice.html")
def versions_notice(paper: Paper, can_edit: bool = True) -> dict[str, object]:
    """On a paper's page: its possible duplicates, and the papers merged into it."""
    merged = paper.merges_kept.filter(state=Merge.State.MERGED, absorbed__placeholder=False)
    return {
        "can_edit": can_edit,
        "proposals": [
            (merge, merge.absorbed if merge.kept == paper else merge.kept)
            for merge in duplicates.waiting(paper)[:5]
        ],
        "merged": merged.prefetch_related("absorbed").defer("moves"),
    }
