"""Loading a model once for each process, however many threads ask for it at the same moment."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Generic, TypeVar

from cruxcore.inference.availability import Model

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

_T = TypeVar("_T")


class Loaded(Generic[_T]):
    def __init__(self, model: Model, load: Callable[[Path], _T]) -> None:
        self._model, self._load = model, load
        self._held: dict[Path, _T] = {}
        self._lock = Lock()

    def get(self) -> _T:
        folder = self._model.require()
        with self._lock:
            if folder not in self._held:
                try:
                    self._held[folder] = self._load(folder)
                # The libraries report a damaged file as a bare Exception.
                except Exception as error:
                    raise self._model.damaged(error) from error
            return self._held[folder]


def tokenizer(folder: Path, longest: int) -> "CompiledTokenizer":
    from tokenizers import Tokenizer, Truncation

    made = Tokenizer.from_file(str(folder / "tokenizer.json"))
    made.padding = None
    made.truncation = Truncation(longest)
    return made.compile()
