from django import template
from django.db.models.functions import Length

from corpus.services import documents
from papers.models import Merge, Paper
from papers.services import duplicates

register = template.Library()


@register.inclusion_tag("library/versions.html")
def text_versions(paper: Paper, can_edit: bool) -> dict[str, object]:
    """On a paper's page: its texts, and a form for a new one."""
    shown = ("paper", "current", "format", "file_name", "file_hash", "pages", "created_at")
    texts = documents.versions(paper).only(*shown).annotate(length=Length("text"))
    return {"paper": paper, "texts": texts, "can_add": can_edit and not paper.withdrawn_at}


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
