"""Withdrawing and restoring any record, with Undo offered on the page that follows."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from cruxmap.accounts import actors
from cruxmap.claims.models import Attribution, Claim, Debate, Decision, Definition, Link, Position
from cruxmap.claims.services import withdrawal
from cruxmap.claims.services.withdrawal import Withdrawable
from cruxmap.errors import Invalid
from cruxmap.pages.forms import next_address

_MODELS: dict[str, type[Withdrawable]] = {
    "debate": Debate,
    "position": Position,
    "claim": Claim,
    "link": Link,
    "attribution": Attribution,
    "decision": Decision,
    "definition": Definition,
}


@require_POST
def withdraw(request: HttpRequest, kind: str, id: int) -> HttpResponse:
    record = _record(kind, id)
    withdrawal.withdraw(actors.of_request(request), record)
    announce(request, "debates/notes/withdrawn.html", record, next=next_address(request))
    return redirect(next_address(request))


@require_POST
def restore(request: HttpRequest, kind: str, id: int) -> HttpResponse:
    try:
        withdrawal.restore(actors.of_request(request), _record(kind, id))
    except Invalid as error:
        messages.error(request, f"Not restored. {error}")
    else:
        messages.success(request, f"The {kind} is restored.")
    return redirect(next_address(request))


def announce(request: HttpRequest, template: str, record: Withdrawable, **context: str) -> None:
    """Leave a message about a record, which may hold a link or a button."""
    values = {"record": record, "kind": record._meta.model_name, **context}
    messages.success(request, render_to_string(template, values, request))


def _record(kind: str, id: int) -> Withdrawable:
    if kind not in _MODELS:
        raise Http404
    record: Withdrawable = get_object_or_404(_MODELS[kind], pk=id)  # type: ignore[assignment]
    return record
