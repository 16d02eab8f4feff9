import os
from pathlib import Path

from django.core.files.storage import default_storage

from corpus.services import files


def test_a_sweep_deletes_only_drafts_that_nobody_can_still_be_writing():
    digest = files.store(b"A paper.")
    kept = Path(default_storage.path(f"{digest[:2]}/{digest}"))
    old, fresh = (kept.with_name(f"{digest}.{name}.part") for name in ("old", "fresh"))
    old.touch()
    fresh.touch()
    for path in (kept, old):
        os.utime(path, (0, 0))
    files.sweep()
    assert [path.exists() for path in (kept, old, fresh)] == [True, False, True]
    fresh.unlink()
