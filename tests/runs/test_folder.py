import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.record import events
from pytest_soclab.record.chain import head
from pytest_soclab.record.record import Record
from pytest_soclab.runs.folder import RunFolder, fresh_path, require_unused


def test_one_run_owns_a_folder(tmp_path):
    require_unused(tmp_path)
    folder = RunFolder(tmp_path)
    with pytest.raises(FileError, match="in use by another run"):
        RunFolder(tmp_path)
    folder.append("journal.ndjson", "{}")
    folder.close()
    for claim in (RunFolder, require_unused):
        with pytest.raises(FileError, match="already holds a run"):
            claim(tmp_path)


def test_a_file_is_never_overwritten(tmp_path):
    folder = RunFolder(tmp_path)
    folder.write("report.json", "first")
    with pytest.raises(FileError, match="cannot be written"):
        folder.write("report.json", "second")
    assert (tmp_path / "report.json").read_text() == "first"


def test_default_folders_differ_and_stay_out_of_git(tmp_path):
    assert RunFolder(fresh_path(tmp_path)).path != RunFolder(fresh_path(tmp_path)).path
    assert (tmp_path / ".soclab/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"end", b"e\xffd")),
    ],
)
def test_damage_on_disk_is_found(tmp_path, damage):
    record, folder, name = Record(), RunFolder(tmp_path), "evidence/one.jsonl"
    record.add(events.End())
    folder.write_record(name, record.lines)
    folder.check_record(name, head(record.lines))
    damage(tmp_path / name)
    with pytest.raises(FileError, match=r"one\.jsonl"):
        folder.check_record(name, head(record.lines))
