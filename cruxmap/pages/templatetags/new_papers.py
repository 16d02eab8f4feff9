from django import template
from django.db.models import Count

from cruxmap.claims.suggestions import new_papers
from cruxmap.papers.models import Paper

register = template.Library()
_SHOWN = 5


@register.inclusion_tag("suggestions/new_paper.html")
def may_change(paper: Paper) -> dict[str, object]:
    """On a paper's page: the claims that it seems to bear on."""
    return {"paper": paper, "news": new_papers.news(paper).select_related("target_claim")[:_SHOWN]}


@register.inclusion_tag("suggestions/new_papers.html")
def new_papers_notice() -> dict[str, object]:
    """On the home page: how many new papers seem to bear on how many claims."""
    news = new_papers.news()
    counts = news.aggregate(
        papers=Count("paper", distinct=True), claims=Count("target_claim", distinct=True)
    )
    return {**counts, "first": news.select_related("paper").first() if counts["papers"] else None}
