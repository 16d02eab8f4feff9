"""Semantic search: an embedding for each text, and its similarity to a query.

A vector is kept under its text's digest, so it outlives a rebuild of the chunks and serves claims
too. It takes a byte a dimension. Each process holds them all, and reads only the new ones.
"""

import hashlib
import threading
import time
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from corpus.models import Vector
from cruxcore.batches import batched
from cruxcore.history.log import writing
from cruxcore.inference import embedding

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# No part of a unit vector of this model comes near a half, so this fills a byte without clipping.
_SCALE = 254
_BLOCK = 4096
_BATCH = 16
# A laptop has one runner, which other jobs are waiting for.
_SECONDS = 8


def digest(text: str) -> int:
    said = " ".join(text.split()).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(said, digest_size=8).digest(), signed=True)


def learn(texts: Sequence[str]) -> None:
    """Store the vectors of as many of these texts, from the first, as a few seconds allow."""
    until = time.monotonic() + _SECONDS
    for batch in batched(texts, _BATCH):
        _store(batch, embedding.embed(batch))
        if time.monotonic() > until:
            return


class Closeness:
    """The similarity of a query to every text that has a vector, by the text's digest."""

    def __init__(self, query: str) -> None:
        import numpy as np

        self._digests, rows = _HELD.current()
        asked = embedding.embed([query])[0] / _SCALE
        self._values = np.zeros(len(rows), dtype=np.float32)
        for start in range(0, len(rows), _BLOCK):
            self._values[start : start + _BLOCK] = rows[start : start + _BLOCK] @ asked

    def of(self, digests: Iterable[int]) -> dict[int, float]:
        import numpy as np

        return self._at(np.isin(self._digests, np.fromiter(digests, dtype=np.int64)))

    def best(self, limit: int) -> dict[int, float]:
        return self._at(self._values.argsort()[-limit:])

    def _at(self, places: "NDArray[np.bool_] | NDArray[np.intp]") -> dict[int, float]:
        return dict(zip(self._digests[places].tolist(), self._values[places].tolist(), strict=True))


@writing()
def _store(texts: Sequence[str], vectors: "NDArray[np.float32]") -> None:
    packed = (vectors * _SCALE).round().clip(-127, 127).astype("int8")
    rows = [Vector(digest=digest(t), data=v.tobytes()) for t, v in zip(texts, packed, strict=True)]
    Vector.objects.bulk_create(rows, ignore_conflicts=True)


class _Held:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[int, datetime] | None = None

    def current(self) -> tuple["NDArray[np.int64]", "NDArray[np.int8]"]:
        import numpy as np

        with self._lock:
            last = self._last
            # If the newest that was read has gone, the table was emptied or replaced.
            if not last or not Vector.objects.filter(pk=last[0], made_at=last[1]).exists():
                last = self._last = None
                self._digests: NDArray[np.int64] = np.empty(0, dtype=np.int64)
                self._rows: NDArray[np.int8] = np.empty((0, embedding.DIMENSIONS), dtype=np.int8)
            newer = Vector.objects.filter(pk__gt=last[0] if last else 0).order_by("pk")
            if new := list(newer.values_list("pk", "digest", "data")):
                rows = np.frombuffer(b"".join(row[2] for row in new), dtype=np.int8)
                self._rows = np.concatenate([self._rows, rows.reshape(len(new), -1)])
                self._digests = np.concatenate([self._digests, [row[1] for row in new]])
                self._last = newer.values_list("pk", "made_at").get(pk=new[-1][0])
            return self._digests, self._rows


_HELD = _Held()
