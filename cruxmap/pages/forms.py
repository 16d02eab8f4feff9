"""Turning a service's refusal into an error on the form, which keeps what was typed."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.forms import BaseForm

from cruxmap.errors import CruxmapError
from cruxmap.history.log import writing


@contextmanager
def saving(form: BaseForm) -> Iterator[None]:
    """Make all of the block's changes or none. Afterwards, `form.errors` says which it was."""
    with reporting(form), writing():
        yield


@contextmanager
def reporting(form: BaseForm) -> Iterator[None]:
    """For a service that does slow work before it takes the write lock itself."""
    try:
        yield
    except CruxmapError as error:
        field = getattr(error, "field", None)
        shown = field in form.fields and not form[field].is_hidden
        form.add_error(field if shown else None, str(error))
