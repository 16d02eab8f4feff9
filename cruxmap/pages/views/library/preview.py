"""What the reader shows of a cited paper before the link is followed: see js/previews.js."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from corpus.models import Citation
from cruxmap.pages.views.library import paper_links

_SHOWN = 3


@require_safe
def citation(request: HttpRequest, pk: int) -> HttpResponse:
    cited = get_object_or_404(Citation.objects.exclude(paper=None), pk=pk)
    assert cited.paper
    links = paper_links.links(cited.paper).prefetch_related(None)
    # A short mention shares the faults of the entry that it refers to.
    findings = [*cited.findings, *(cited.entry.findings if cited.entry else ())]
    context = {
        "paper": cited.paper,
        "findings": list(dict.fromkeys(f["message"] for f in findings if f["kind"] != "retracted")),
        "links": links[:_SHOWN],
        "more": max(links.count() - _SHOWN, 0),
    }
    return render(request, "library/preview.html", context)
