"""A debate's map as it may leave the library, for the SVG download."""

from cruxmap.claims.map.argument import Argument
from cruxmap.claims.map.loading import load
from cruxmap.claims.models import Debate
from cruxmap.claims.release import copying, selection
from cruxmap.claims.scope import Scope


def argument(debate: Debate, include_private: bool) -> tuple[Argument, list[str]]:
    """The argument, and what was left out of it."""
    release = None if include_private else selection.select([debate])
    if not (release and (left_out := release.left_out.sentences())):
        return load(Scope(debate)), []
    with copying.only(release):
        return load(Scope(debate)), left_out
