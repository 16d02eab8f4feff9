"""Which record of the library a file's record is.

An id that Cruxmap made is random, so it names one record everywhere. An id that a person chose,
such as "c1", may be in any number of unrelated files: it names the library's record only if that
has, or once had, the same wording. Otherwise the newcomer gets an id made from its own wording,
so that the next import finds it again. This errs towards a second record, as a wrong join would
hang one file's evidence on another's claim.
"""

from typing import Any, TypeVar

from cruxmap.claims.exchange.ids import derived, is_random
from cruxmap.history import log
from cruxmap.history.models import Recorded

_R = TypeVar("_R", bound=Recorded)


def find(table: type[_R], file_id: str, **wording: str) -> tuple[_R | None, str]:
    """The library's record if it has one, and the uid that the record has or should be given."""
    row = table._default_manager.filter(uid=file_id).first()
    if not row or is_random(file_id) or has_had(row, **wording):
        return row, file_id
    uid = derived(file_id, wording)
    return table._default_manager.filter(uid=uid).first(), uid


def has_had(row: Recorded, **values: Any) -> bool:
    """Whether the record has these values, or had them before an edit."""
    if all(getattr(row, name) == value for name, value in values.items()):
        return True
    snapshots = log.events_of(row).values_list("snapshot", flat=True)
    return any(values.items() <= snapshot.items() for snapshot in snapshots)


def past_values(row: Recorded, name: str) -> list[Any]:
    """What the field held before each of its changes."""
    return [was[name] for was in log.events_of(row).values_list("before", flat=True) if name in was]
