"""Call a function in a child process, so that a hang, a crash or a flood of memory costs one call.

Each thread that is calling has a child to itself, and children are kept a while for the next call.
They are plain subprocesses: Celery's pool processes may not use `multiprocessing`. This contains
accidents. It is no sandbox, as a child has its parent's rights.

A `ProcessPoolExecutor` would not do either: it cannot stop one call that overruns, and one crashed
child fails every call in the pool.
"""

import signal
from collections.abc import Callable
from typing import Any, TypeVar, cast

from cruxcore import limits
from cruxcore.errors import Unreadable
from cruxcore.sandbox import messages
from cruxcore.sandbox.parent import Keeper

_T = TypeVar("_T")
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP")


class Stopped(Unreadable):
    """The call did not finish. The message is the cause alone; the caller knows the file's name."""


class Crashed(Stopped):
    """The child died within its time and memory."""


def call(function: Callable[..., _T], *arguments: Any, seconds: float) -> _T:
    """What a module-level function returns or raises. Its arguments and result are pickled.

    Raises `Stopped`, or `OSError` if no child can be started, which is no fault of the file's.
    """
    memory = limits.MEMORY
    request = messages.Request(function, arguments, seconds, memory)
    reply = Keeper.take().ask(request)
    # Somebody else killed it, which says nothing about the file until it happens twice.
    if isinstance(reply, messages.Died) and _ending(reply.code) in _FROM_OUTSIDE:
        reply = Keeper.take().ask(request)
    match reply:
        case messages.Returned(value):
            return cast(_T, value)
        case messages.Raised(RecursionError()):
            raise Stopped("it is nested too deeply to be read.")
        case messages.Raised(error):
            raise error
        case messages.Died(messages.OUT_OF_MEMORY):
            raise Stopped(f"reading it needs more than {memory // limits.MB:,} MB of memory.")
        case messages.Died(code):
            raise Crashed(f"the reader crashed on it ({_ending(code)}).")
    raise Stopped(f"reading it took more than {seconds:g} seconds.")


def _ending(code: int) -> str:
    names = {-number.value: number.name for number in signal.Signals}
    return names.get(code, f"exit code {code}")
