from pathlib import Path

import pytest

from cruxcore.errors import Invalid
from cruxmap.pages.publishing.site import File
from cruxmap.pages.publishing.storing import LIST, to_folder
from tests.support.sites import contents

FIRST = [File("index.html", b"first"), File("questions/gone/index.html", b"stale")]
SECOND = [File("index.html", b"second"), File("claims/1.html", b"new")]


@pytest.fixture
def folder(tmp_path):
    to_folder(FIRST, folder := tmp_path / "www" / "site")
    return folder


def test_publishing_again_replaces_our_files_and_no_others(folder):
    (folder / "CNAME").write_text("mine")
    to_folder(SECOND, folder)
    assert {path.name for path in folder.iterdir()} == {"index.html", "claims", "CNAME", LIST}
    assert (folder / "index.html").read_text() == "second"


@pytest.mark.parametrize("name", ["index.html", LIST, ".hidden"])
def test_a_folder_of_somebody_elses_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(Invalid, match="is not empty"):
        to_folder(FIRST, tmp_path)
    assert contents(tmp_path) == {name: "mine"}


def test_a_file_is_no_folder(folder):
    with pytest.raises(Invalid, match="Cannot publish to"):
        to_folder(SECOND, folder / "index.html")


def test_a_persons_file_is_not_overwritten(folder):
    (folder / "claims").mkdir()
    (folder / "claims/1.html").write_text("mine")
    before = contents(folder)
    with pytest.raises(Invalid, match="is in the way"):
        to_folder(SECOND, folder)
    assert contents(folder) == before


def test_an_edited_list_removes_nothing_outside(folder):
    (outside := folder.parent / "notes.txt").write_text("mine")
    with (folder / LIST).open("a") as listing:
        listing.write(f"../notes.txt\n{outside}\n")
    to_folder(SECOND, folder)
    assert outside.read_text() == "mine"


def test_an_interruption_leaves_the_old_site(folder):
    def interrupted():
        yield from SECOND
        raise KeyboardInterrupt

    before = contents(folder)
    with pytest.raises(KeyboardInterrupt):
        to_folder(interrupted(), folder)
    assert contents(folder) == before


@pytest.mark.parametrize("failing", range(6))
def test_a_failure_at_any_move_leaves_the_old_site(folder, monkeypatch, failing):
    before, rename, calls = contents(folder), Path.rename, iter(range(99))

    def unreliable(source, target):
        if next(calls) == failing:
            raise PermissionError(13, "In use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", unreliable)
    with pytest.raises(Invalid, match="In use"):
        to_folder(SECOND, folder)
    assert contents(folder) == before
