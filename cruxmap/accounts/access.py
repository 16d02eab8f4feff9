"""Who may do what. Unless a view says otherwise, members may read and editors may write."""

from collections.abc import Callable
from typing import Any, TypeVar

from cruxmap.accounts.models import User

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
