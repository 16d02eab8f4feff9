"""The checks that the services share."""

from cruxmap import limits
from cruxmap.errors import Invalid
from cruxmap.folding import one_line, storable
from cruxmap.history.models import Recorded

LONGEST_NOTE = 20_000


def line(value: str, field: str, missing: str) -> str:
    """A required text, as one line. `missing` is the message for an empty one."""
    text = one_line(value)
    if not text:
        raise Invalid(missing, field)
    return _within(text, field, limits.LINE)


def note(value: str, field: str) -> str:
    """An optional text of any number of lines."""
    return _within(storable(value).strip(), field, LONGEST_NOTE)


def not_withdrawn(record: Recorded, field: str) -> None:
    record.refresh_from_db(fields=["withdrawn_at"])
    if record.withdrawn_at:
        raise Invalid(f"That {record._meta.verbose_name} is withdrawn. Restore it first.", field)


def _within(text: str, field: str, limit: int) -> str:
    if len(text) > limit:
        raise Invalid(f"This has {len(text):,} characters; at most {limit:,} fit.", field)
    return text
