"""The admin's switch, on a page that says what making a debate public would show."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from cruxmap.accounts import actors
from cruxmap.accounts.access import for_admins
from cruxmap.claims import scope
from cruxmap.claims.models import Debate, Link
from cruxmap.claims.openness import Openness
from cruxmap.claims.services import debates
from cruxmap.errors import Invalid
from cruxmap.pages.publishing.public import Public
from cruxmap.papers.models import Paper


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def switch(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.active(), slug=slug)
    if request.method == "POST":
        _set(request, debate, request.POST.get("public") == "true")
        return redirect("debate", slug)
    public = Public(debate)
    context = {
        "debate": debate,
        "contents": public.contents,
        "questions": public.scope.debates[1:],
        "quotes": len(public.quotable),
        "longest_quote": public.longest_quote,
        "sharing": _private_debates_sharing(public),
        "drafts": _drafts(public),
    }
    return render(request, "publishing/opening.html", context)


def _set(request: HttpRequest, debate: Debate, public: bool) -> None:
    try:
        debates.set_public(actors.of_request(request), debate, public)
    except Invalid as error:
        messages.error(request, str(error))
    else:
        now = "Anyone can now read this debate." if public else "Only members can now read it."
        messages.success(request, now)


def _private_debates_sharing(public: Public) -> list[Debate]:
    claims = public.contents.claims
    reached = scope.positions_reached(Link.objects.filter(source_claim__in=claims))
    positions = reached | scope.positions().filter(claim__in=claims)
    others = Debate.objects.filter(pk__in=positions.values("debate"))
    openness = Openness()
    return [one for one in others.exclude(pk__in=public.debate_ids) if not openness.through(one)]


def _drafts(public: Public) -> QuerySet[Paper]:
    return Paper.objects.filter(citekey__in=public.citekeys, library_only=True)
