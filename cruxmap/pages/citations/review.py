"""Settling citations, one at a time.

The address holds the place: `citation` is the one shown, `essay` narrows the queue, and
`back=audit` returns to the audit after one correction. The session holds what can be undone.
"""

from collections import Counter

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from cruxmap import folding
from cruxmap.accounts import actors
from cruxmap.claims.map.view import read_id
from cruxmap.corpus.citations import candidate, report, review
from cruxmap.corpus.citations.candidate import Candidate
from cruxmap.corpus.models import Citation
from cruxmap.errors import CruxmapError, Invalid
from cruxmap.pages.citations import surroundings
from cruxmap.pages.library.finding import paper_or_404
from cruxmap.papers import library
from cruxmap.papers.models import Paper

_SETTLED = "settled-citations"
_UNDO_DEPTH = 100
_MENTIONS_SHOWN = 3


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    asked, essay = request.GET.get("citation", ""), _essay(request)
    if asked and read_id(asked) is None:
        raise Http404
    waiting = review.unsettled().values_list("pk", "citing__citekey", "citing__title")
    queue = [pk for pk, citekey, _ in waiting if not essay or citekey == essay.citekey]
    counts = Counter((title, citekey) for _, citekey, title in waiting)
    context: dict[str, object] = {
        "left": len(queue),
        "essay": essay,
        "essays": [(citekey, title, n) for (title, citekey), n in sorted(counts.items())],
        "can_undo": bool(request.session.get(_SETTLED)),
    }
    if asked or queue:
        context |= _card(_full(int(asked or queue[0])), queue)
    return render(request, "citations/review.html", context)


@require_POST
def settle(request: HttpRequest, pk: int) -> HttpResponse:
    citation, queue = _full(pk), _queue(request)
    try:
        outcome = _apply(request, citation)
    except CruxmapError as error:
        messages.error(request, str(error))
        return _to_review(request, citation.pk)
    messages.success(request, f"“{Truncator(citation.text).chars(60)}” {outcome}.")
    earlier = [other for other in request.session.get(_SETTLED, []) if other != citation.pk]
    if request.POST.get("action") == "reopen":
        request.session[_SETTLED] = earlier
        return _to_review(request, citation.pk)
    request.session[_SETTLED] = [*earlier, citation.pk][-_UNDO_DEPTH:]
    if request.GET.get("back") == "audit":
        return redirect("audit", citation.citing.citekey)
    later = queue[queue.index(citation.pk) + 1 :] if citation.pk in queue else []
    left = set(_queue(request))
    return _to_review(request, next((other for other in later if other in left), None))


@require_POST
def undo(request: HttpRequest) -> HttpResponse:
    settled = list(request.session.get(_SETTLED, []))
    standing = Citation.objects.exclude(settled_by="").in_bulk(settled)
    settled = [pk for pk in settled if pk in standing]
    request.session[_SETTLED] = settled[:-1]
    if not settled:
        messages.info(request, "There is nothing to undo.")
        return _to_review(request, None)
    review.reopen(actors.of_request(request), standing[settled[-1]])
    messages.success(request, "Undone.")
    return _to_review(request, settled[-1])


@require_POST
def search(request: HttpRequest, pk: int) -> HttpResponse:
    citation, catalogues = _full(pk), "catalogues" in request.POST
    query = folding.one_line(request.POST.get("q", ""))
    try:
        if not review.search(citation, query, catalogues):
            where = "in the library or the catalogues" if catalogues else "in the library"
            messages.info(request, f"Nothing {where} fits “{query}”. Try fewer words.")
    except CruxmapError as error:
        messages.error(request, str(error))
    return _to_review(request, citation.pk, q=query, catalogues="yes" if catalogues else "no")


def _apply(request: HttpRequest, citation: Citation) -> str:
    actor = actors.of_request(request)
    match request.POST.get("action"):
        case "confirm":
            review.confirm(actor, citation)
            return "is confirmed"
        case "dismiss":
            review.dismiss(actor, citation)
            return "is dismissed"
        case "reopen":
            review.reopen(actor, citation)
            return "is open again"
    chosen = _offered(citation).get(request.POST.get("candidate", ""))
    if not chosen:
        raise Invalid("The candidates have changed since you saw them. Choose again.")
    held = library.by_citekey(chosen.citekey) if chosen.citekey else None
    review.choose(actor, citation, held or chosen.record)
    return f"now leads to “{chosen.title}”"


def _offered(citation: Citation) -> dict[str, Candidate]:
    """Not by number: a look-up or a search may reorder them while the page is open."""
    return {
        folding.fingerprint(f"{one.title} {one.byline} {one.year} {one.arxiv_id} {one.doi}"): one
        for one in candidate.of(citation)
        if not (citation.paper and _is_record_of(one, citation.paper))
    }


def _is_record_of(one: Candidate, paper: Paper) -> bool:
    return one.citekey == paper.citekey or bool(set(one.record.identifiers) & set(paper.work_ids))


def _card(citation: Citation, queue: list[int]) -> dict[str, object]:
    place = queue.index(citation.pk) if citation.pk in queue else None
    text = citation.document.text if citation.document else ""
    card = {
        "citation": citation,
        "context": surroundings.around(text, citation.start, citation.end),
        "mentions": citation.mentions.all()[:_MENTIONS_SHOWN],
        "findings": report.findings(citation),
        "candidates": _offered(citation),
    }
    if place is not None:
        card["number"] = place + 1
        if len(queue) > 1:
            card |= {"previous": queue[place - 1], "next": queue[(place + 1) % len(queue)]}
    elif queue:
        card["next"] = queue[0]
    return card


def _full(pk: int) -> Citation:
    """A short mention is settled through its entry."""
    citation = get_object_or_404(Citation.objects.select_related("paper", "citing"), pk=pk)
    return citation.entry or citation


def _essay(request: HttpRequest) -> Paper | None:
    return paper_or_404(citekey) if (citekey := request.GET.get("essay")) else None


def _queue(request: HttpRequest) -> list[int]:
    return list(review.unsettled(_essay(request)).values_list("pk", flat=True))


def _to_review(request: HttpRequest, pk: int | None, **more: str) -> HttpResponse:
    place = {name: request.GET.get(name) for name in ("essay", "back")} | {"citation": pk, **more}
    return redirect(reverse("review", query={name: str(v) for name, v in place.items() if v}))
