from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cruxmap.pages.library.finding import paper_or_404


def show(request: HttpRequest, citekey: str) -> HttpResponse:
    return render(request, "library/paper.html", {"paper": paper_or_404(citekey)})
