"""pandas and NetworkX, which are imported only by the calls that need them."""

from importlib import import_module
from typing import Any


def need(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"This needs {name}. Install Cruxmap with its `notebook` extra: in its folder, "
            "run `pip install -e '.[notebook]'`. Client.get works without it."
        ) from error
