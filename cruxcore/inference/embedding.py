"""A text's meaning as a vector: the product of two is their similarity, from about 0 to 1."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from cruxcore.inference import loading
from cruxcore.inference.availability import EMBEDDER
from cruxcore.text.normalize import storable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DIMENSIONS = 384
_LONGEST = 256


def embed(texts: Iterable[str]) -> "NDArray[np.float32]":
    """A row of unit length for each text. Only its first 256 tokens, about 190 words, count."""
    embedder = _EMBEDDER.get()
    import numpy as np

    # One at a time: the model scales to its whole input, so a batch would change each vector.
    rows = [embedder.vector(storable(text)) for text in texts]
    return np.array(rows, dtype=np.float32).reshape(-1, DIMENSIONS)


class _Embedder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Leaves the other cores to the pages.
        options.intra_op_num_threads = 1
        self._tokenizer = loading.tokenizer(folder, _LONGEST)
        self._session = onnxruntime.InferenceSession(
            str(folder / "onnx/model_quantized.onnx"), options, ["CPUExecutionProvider"]
        )

    def vector(self, text: str) -> "NDArray[np.float32]":
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(0)
        mean /= np.linalg.norm(mean)
        return mean


_EMBEDDER = loading.Loaded(EMBEDDER, _Embedder)
