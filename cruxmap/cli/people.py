"""`token`, `invite` and `reset-password`."""

from argparse import Namespace

from django.conf import settings

from cruxcore.errors import CruxmapError
from cruxmap.accounts import invitations, members, tokens
from cruxmap.accounts.models import Invitation, User
from cruxmap.cli.terminal import say

_USUAL_ADDRESS = "http://127.0.0.1:8000"


def token(options: Namespace) -> None:
    print(tokens.issue(tokens.owner(), "Command line", read_only=options.read_only))


def invite(options: Namespace) -> None:
    _show(*invitations.invite(tokens.owner(), options.role))


def reset_password(options: Namespace) -> None:
    owner = tokens.owner()
    if not (member := members.named(options.name)):
        names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
        raise CruxmapError(f"No member is called {options.name!r}. The members are: {names}.")
    _show(*invitations.reset(owner, member))


def _show(invitation: Invitation, secret: str) -> None:
    print(invitations.link(secret, _USUAL_ADDRESS))
    say(f"It works once, until {invitation.expires_at:%Y-%m-%d %H:%M} UTC.")
    if not settings.URL:
        say(f"If the library is not at {_USUAL_ADDRESS}, change that part, or set CRUXMAP_URL.")
