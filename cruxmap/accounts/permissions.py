"""Role checks. Unless a view says otherwise, members may read and editors may write."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.http import HttpRequest

from cruxmap.accounts.models import User

logger = logging.getLogger(__name__)
READING = ("GET", "HEAD", "OPTIONS")
_V = TypeVar("_V", bound=Callable[..., Any])


def needs(role: User.Role) -> Callable[[_V], _V]:
    """Marks a page's view, or a method of an API view, as needing this role for every request."""

    def mark(view: _V) -> _V:
        view.needed_role = role  # type: ignore[attr-defined]
        return view

    return mark


def for_anyone(view: _V) -> _V:
    """Marks a page's view as needing no sign-in."""
    view.needed_role = None  # type: ignore[attr-defined]
    return view


# For what a viewer may send because it changes nothing in the library, for a page that is only
# a form or a queue of work, and for running the library.
for_members = needs(User.Role.VIEWER)
for_editors = needs(User.Role.EDITOR)
for_admins = needs(User.Role.ADMIN)


def needed_role(view: Any, method: str) -> User.Role | None:
    """What a request to this function, class or instance needs. None lets anyone in."""
    layers = [view]
    while inner := getattr(layers[-1], "__wrapped__", None) or getattr(layers[-1], "func", None):
        layers.append(inner)
    holder = getattr(layers[-1], "view_class", layers[-1])
    handler = getattr(holder, "get" if method == "HEAD" else method.lower(), None)
    for marked in (handler, *layers, holder):
        if marked is not None and hasattr(marked, "needed_role"):
            return cast(User.Role | None, marked.needed_role)
    return User.Role.VIEWER if method in READING else User.Role.EDITOR


def refusal(request: HttpRequest, role: User.Role) -> str:
    """Why the signed-in member may not do this, or nothing if they may."""
    user = member(request)
    if user.has_role(role):
        return ""
    logger.warning("Refused %a, %s: %s %a", user.username, user.role, request.method, request.path)
    return f"This needs the {role} role, and yours is {user.role}. An admin can change it."


def member(request: HttpRequest) -> User:
    """Who sent a request that needed a role."""
    return cast(User, request.user)


def template_context(request: HttpRequest) -> dict[str, Any]:
    """What a page may offer. A public page offers nothing, whoever reads it."""
    user = None if getattr(request, "public", None) else getattr(request, "user", None)
    if not isinstance(user, User):
        return {}
    return {"me": user, "can_edit": user.can_edit, "is_admin": user.is_admin}
