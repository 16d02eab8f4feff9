"""The admin's page for publishing a debate: what would be new, and what stays behind."""

from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from claims.models import Debate, Link, Publication
from claims.publishing import contents
from claims.publishing.quote_limits import LONGEST_QUOTE
from claims.publishing.rows import Release
from claims.queries import scope
from claims.queries.visibility import Visibility
from claims.services import publications
from cruxcore.errors import CruxmapError
from cruxmap.accounts import actors
from cruxmap.accounts.permissions import for_admins
from cruxmap.pages.publishing import left_out


@for_admins
@require_http_methods(["GET", "HEAD", "POST"])
def switch(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.active(), slug=slug)
    if request.method == "POST":
        return _set(request, debate)
    preview = publications.Preview(debate, left_out.includes_private(request))
    context = {
        "debate": debate,
        "preview": preview,
        "publication": Publication.objects.filter(debate=debate).defer("contents").first(),
        "changes": _grouped(preview.differences),
        "left_out": preview.release.left_out.sentences(),
        "longest_quote": LONGEST_QUOTE,
        "sharing": _private_debates_sharing(preview.release),
    }
    return render(request, "publishing/opening.html", context)


def _set(request: HttpRequest, debate: Debate) -> HttpResponse:
    actor, opening = actors.of_request(request), request.POST.get("public") == "true"
    try:
        if opening:
            whole, seen = left_out.includes_private(request), request.POST.get("seen", "")
            publications.publish(actor, debate, include_private=whole, seen=seen)
            messages.success(request, "Anyone can now read this debate, as it stands today.")
        else:
            publications.take_down(actor, debate)
            messages.success(request, "Only members can now read it and its sub-questions.")
    except CruxmapError as error:
        messages.error(request, str(error))
        if opening:
            return redirect(request.get_full_path())
    return redirect("debate", debate.slug)


def _grouped(found: list[contents.Difference]) -> list[tuple[str, str, list[str]]]:
    order = (contents.NEW, contents.CHANGED, contents.GONE)
    groups = groupby(sorted(found, key=lambda one: order.index(one.change)), lambda one: one[:2])
    return [(change, kind, [one.words for one in group]) for (change, kind), group in groups]


def _private_debates_sharing(release: Release) -> list[Debate]:
    claims = [claim.pk for claim in release.claims]
    reached = scope.positions_reached(Link.objects.filter(source_claim__any=claims))
    positions = reached | scope.positions().filter(claim__any=claims)
    others = Debate.objects.filter(pk__in=positions.values("debate"))
    visibility = Visibility()
    return [one for one in others if one not in release.debates and not visibility.through(one)]
