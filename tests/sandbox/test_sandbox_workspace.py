import os
import tempfile
from pathlib import Path

import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.sandbox import Grants, Workspace, landlock, seccomp, tree, unavailable


@pytest.fixture(autouse=True)
def _own_temporary_folder(tmp_path, monkeypatch):
    unavailable()  # What it caches must not lie in this test's folder.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


@pytest.mark.parametrize("name", ["../up", "a/../../up", "", "a\0b"])
def test_a_bad_file_name_is_refused_and_leaves_nothing(name, tmp_path):
    with pytest.raises(SoclabError, match="workspace file"):
        Workspace({name: b""})
    assert not list(tmp_path.iterdir())


def test_a_relative_grant_is_refused():
    with pytest.raises(SoclabError, match="must be absolute"):
        Grants(read=frozenset({Path("a")}))


def test_a_snapshot_holds_locked_files_but_no_link_or_fifo(tmp_path):
    (tmp_path / "outside").write_text("secret")
    with Workspace({"a/b": b"1"}) as workspace:
        (workspace.root / "link").symlink_to(tmp_path / "outside")
        (workspace.root / "folder").symlink_to(tmp_path)
        os.mkfifo(workspace.root / "fifo")
        for name in ("a/b", "a"):
            (workspace.root / name).chmod(0)
        assert workspace.snapshot() == {"a/b": b"1"}
        (workspace.root / "a").chmod(0)
    assert list(tmp_path.iterdir()) == [tmp_path / "outside"]


@pytest.mark.parametrize("bound", ["ENTRIES", "TOTAL_BYTES"])
def test_a_snapshot_past_its_bounds_is_an_error_not_a_part(bound, monkeypatch):
    monkeypatch.setattr(tree, bound, 1)
    with Workspace({"a": b"1", "b": b"2"}) as w, pytest.raises(SoclabError, match="more than"):
        w.snapshot()


def test_close_removes_folders_deeper_than_a_path_can_name():
    with Workspace({}) as workspace:
        folder = os.open(workspace.root, os.O_RDONLY)
        for _ in range(1100):
            os.mkdir("deep", dir_fd=folder)
            parent, folder = folder, os.open("deep", os.O_RDONLY, dir_fd=folder)
            os.close(parent)
        os.close(folder)
    assert not workspace.root.exists()
    with pytest.raises(SoclabError, match="closed"):
        workspace.snapshot()


def _refuse(*_):
    raise OSError(1, "refused")


@pytest.mark.skipif(bool(unavailable()), reason=str(unavailable()))
@pytest.mark.parametrize(
    ("module", "name", "stand_in", "reason"),
    [
        (landlock, "abi", lambda: 2, "has version 2"),
        (landlock, "restrict", _refuse, "refused"),
        (landlock, "restrict", lambda _: None, "did not enforce"),
        (seccomp, "restrict", _refuse, "refused"),
    ],
)
def test_nothing_runs_where_a_part_is_missing(module, name, stand_in, reason, monkeypatch):
    monkeypatch.setattr(module, name, stand_in)
    unavailable.cache_clear()
    try:
        with Workspace({}) as workspace:
            with pytest.raises(SoclabError, match=reason):
                workspace.run("echo > ran", Grants.everything(workspace))
            assert workspace.snapshot() == {}
    finally:
        unavailable.cache_clear()
