from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from cruxmap.claims.models import Debate


def debate_map(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate, slug=slug)
    return render(request, "map/page.html", {"debate": debate})
