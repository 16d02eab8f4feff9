"""Whose name a change goes under in the history."""

from django.http import HttpRequest

from cruxmap.accounts import tokens
from cruxmap.history.log import Actor


def of_request(request: HttpRequest) -> Actor:
    """Call it once for each request: an actor's changes form one batch."""
    return Actor(request.user.get_username())


def of_command(method: str = "") -> Actor:
    return Actor(tokens.owner().get_username(), method)
