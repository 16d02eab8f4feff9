from django import template
from django.db.models import Count, QuerySet

from claims.models import Suggestion
from claims.suggestions import new_papers
from papers.models import Paper

register = template.Library()
_SHOWN = 5


@register.inclusion_tag("suggestions/new_paper.html")
def may_change(paper: Paper) -> dict[str, object]:
    """On a paper's page: the claims that it seems to bear on."""
    if not _undecided().filter(paper=paper).exists():
        return {}
    return {"paper": paper, "news": new_papers.news(paper).select_related("target_claim")[:_SHOWN]}


@register.inclusion_tag("suggestions/new_papers.html")
def new_papers_notice() -> dict[str, object]:
    """On the home page: how many new papers seem to bear on how many claims."""
    if not _undecided().exists():
        return {}
    news = new_papers.news()
    counts = news.aggregate(
        papers=Count("paper", distinct=True), claims=Count("target_claim", distinct=True)
    )
    return {**counts, "first": news.select_related("paper").first() if counts["papers"] else None}


def _undecided() -> QuerySet[Suggestion]:
    """Mostly there are none, and this is far quicker to ask than which of them still matter."""
    return Suggestion.objects.filter(method=new_papers.METHOD, state=Suggestion.State.WAITING)
