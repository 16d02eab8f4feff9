"""A debate's map as it may leave the library, for the SVG download."""

from claims.map.argument import Argument
from claims.map.loading import load
from claims.models import Debate
from claims.publishing import database_copy, selection
from claims.queries.scope import Scope


def argument(debate: Debate, include_private: bool) -> tuple[Argument, list[str]]:
    """The argument, and what was left out of it."""
    release = None if include_private else selection.select([debate])
    if not (release and (left_out := release.left_out.sentences())):
        return load(Scope(debate)), []
    with database_copy.only(release):
        return load(Scope(debate)), left_out
