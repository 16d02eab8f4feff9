from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from cruxmap.claims.map.loading import load
from cruxmap.claims.map.selection import select
from cruxmap.claims.map.view import View
from cruxmap.claims.models import Debate
from cruxmap.claims.reasoning.graph import Kind
from cruxmap.claims.scope import Scope
from cruxmap.pages.map.drawing import draw


@require_safe
def debate_map(request: HttpRequest, slug: str) -> HttpResponse:
    debate = get_object_or_404(Debate.objects.select_related("parent"), slug=slug)
    scope = Scope(debate)
    argument = load(scope)
    selection = select(argument, View.read(request.GET.dict()))
    context = {
        "debate": debate,
        "questions": [child for child in scope.debates if child.parent_id == debate.pk],
        "selection": selection,
        "drawing": draw(argument, selection),
        "claims_shown": len({card.claim for card in selection.cards}),
        "claims": len(argument.claims),
        "more_positions": selection.more(selection.middle).address(),
        "focus_lost": request.GET.get("focus") and selection.view.focus is None,
        "kinds": [kind.value for kind in Kind],
    }
    return render(request, "map/page.html", context)
