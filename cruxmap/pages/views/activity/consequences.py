"""Telling a person what their change did further on, such as what a retraction demoted."""

from django.contrib import messages
from django.http import HttpRequest
from django.template.loader import render_to_string

from claims.activity import event_sentences
from claims.models import Decision
from claims.services.decision_flags import is_demotion
from cruxcore.history.log import Actor
from cruxcore.history.models import Event
from papers.models import Paper

_NAMED = 5


def announce(request: HttpRequest, actor: Actor, paper: Paper) -> None:
    """Call it once the actor has retracted or withdrawn the paper."""
    events = Event.objects.filter(batch=actor.batch)
    demoted = [
        move
        for move in events.filter(action="status")
        if is_demotion(move.before["status"], move.snapshot["status"])
    ]
    flagged = events.filter(action="flagged").values("object_id")
    context = {
        "paper": paper,
        "count": len(demoted),
        "lines": event_sentences.moves(demoted[:_NAMED]),
        "flagged": Decision.objects.filter(pk__in=flagged).count(),
    }
    messages.warning(request, render_to_string("activity/fallout.html", context))
