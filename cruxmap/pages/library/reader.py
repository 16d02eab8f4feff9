from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from cruxmap.corpus.models import Passage
from cruxmap.pages.library.finding import paper_or_404


def read(request: HttpRequest, citekey: str) -> HttpResponse:
    return render(request, "library/paper.html", {"paper": paper_or_404(citekey)})


def passage(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect("read", get_object_or_404(Passage, pk=pk).paper.citekey)
