"""What passes between a parent and its child."""

from collections.abc import Callable
from typing import Any, NamedTuple

READY = b"\x06"
# The child's exit code.
OUT_OF_MEMORY = 77


class Request(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float
    memory: int


class Returned(NamedTuple):
    value: Any


class Raised(NamedTuple):
    error: BaseException


class Died(NamedTuple):
    code: int


Reply = Returned | Raised | Died
