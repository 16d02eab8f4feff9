"""The actor that the event log names for a request or a command."""

from django.http import HttpRequest

from cruxcore.history.log import Actor
from cruxmap.accounts import tokens


def of_request(request: HttpRequest) -> Actor:
    """Call it once for each request: an actor's changes form one batch."""
    return Actor(request.user.get_username())


def of_command(method: str = "") -> Actor:
    return Actor(tokens.owner().get_username(), method)
