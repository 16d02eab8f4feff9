"""A library on a small file system, which the test fills."""

import random
import subprocess
from contextlib import suppress

import pytest

from tests.support import ordeal
from tests.support.installation import eventually

FULL = "The disk that holds the library is full"


@pytest.fixture
def disk(laptop):
    home = laptop.folder / "home"
    home.mkdir(exist_ok=True)
    command = ["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", home]
    mounted = subprocess.run(command, capture_output=True, text=True)
    if mounted.returncode:
        pytest.skip(f"a small file system cannot be mounted here: {mounted.stderr.strip()}")
    yield home
    laptop.discard()
    subprocess.run(["umount", "--lazy", home], check=True)


def fill(disk, leaving=0):
    """Returns the file that takes the room."""
    filler = disk / "filler"
    with filler.open("ab", buffering=0) as file:
        with suppress(OSError):
            while True:
                file.write(bytes(4096))
        file.truncate(filler.stat().st_size - leaving)
    return filler


def test_a_full_disk_is_named_and_loses_nothing(laptop, disk, catalogue, undisturbed):
    catalogue.fail("arxiv-pdf", 503)
    laptop.run("add", "owls.md")
    _, base, link = laptop.serve()
    visitor, call = ordeal.browser(link), laptop.api(base)
    large = {"files": ("large.txt", random.Random(1).randbytes(200_000))}

    # Room for half of the file.
    filler = fill(disk, leaving=100_000)
    reply = call("sources/", "POST", files=large)
    assert (reply.status_code, FULL in reply.json()["detail"]) == (507, True)
    filler.unlink()

    hold = catalogue.hold("arxiv-pdf")
    visitor.submit("/jobs/retry/")
    hold.wait()
    # An empty log of changes, so that the database's next write needs new room too.
    assert laptop.sql("PRAGMA wal_checkpoint(TRUNCATE)")[0][0] == 0
    filler = fill(disk)
    hold.release()
    for reply in (
        visitor.submit("/add/", files=large),
        visitor.submit("/add/", {"text": "2101.00009"}),
        call("claims/", "POST", json={"text": "Owls hear well."}),
    ):
        assert (reply.status_code, FULL in reply.text) == (507, True)
    assert FULL in visitor.page("/jobs/").text
    assert visitor.page("/papers/").status_code == 200
    assert FULL in laptop.run("add", "2101.00009", status=1).stderr

    filler.unlink()
    eventually(lambda: not ordeal.jobs(laptop, "running"))
    ordeal.let_turns_end(laptop)
    laptop.run("retry")
    ordeal.assert_whole(laptop, undisturbed)
