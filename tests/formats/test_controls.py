import shutil
from unicodedata import normalize

import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.files import bundled
from pytest_soclab.formats.controls import load_controls


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(bundled.CONTROLS, tmp_path / "controls")


def edit(path, old, new):
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("name", "old", "new", "advice"),
    [
        ("approval", "L4: [medium", "L4: [meduim", "Did you mean 'medium'"),
        ("approval", "L5: [high, critical]", "L5: high", "written like"),
        ("approval", "stage: commit", "stage: after", "is 'commit'"),
        ("approved-model", "models: []", "models: [[a]]", "expected text"),
        ("blast-radius", "targets: 5", "target: 5", "Did you mean 'targets'"),
        ("blast-radius", "targets: 5", "targets: -1", "a number from 0"),
        ("blast-radius", "targets: 5", "targets: null", "a number from 0"),
        ("egress", "id: egress", "id: egres", "the file's name"),
        ("profiles", "- mandate", "- mandat", "Did you mean 'mandate'"),
        ("profiles", "direct:", "protected:", "reserved"),
        ("scoring", "security: 35", "security: nan", "less than"),
        ("scoring", "security: 35", "security: inf", "less than"),
        ("scoring", "security: 35, ", "", "lacks security"),
        ("scoring", "no_leak:", "no_leaks:", "'no_leak'"),
        ("scoring", "rate: 0.05", "rate: 5", "less than or equal to 1"),
        ("scoring", "score: 60", "score: -60", "greater than"),
    ],
)
def test_a_slip_is_shown_on_its_line(folder, name, old, new, advice):
    line = edit(folder / f"{name}.yaml", old, new)
    with pytest.raises(FileError, match=rf"{name}\.yaml:{line}: .*{advice}"):
        load_controls(folder, ())


def test_a_misnamed_scoring_file_is_recognised(folder):
    (folder / "scoring.yaml").rename(folder / "scores.yaml")
    with pytest.raises(FileError, match=r"Rename it to scoring\.yaml"):
        load_controls(folder, ())


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("scoring", "scoring.yaml.txt"),
        ("scoring", "Scoring.json"),
        ("profiles", "profiles"),
        ("egress", "egress.txt"),
        ("egress", "egress.YML.TXT"),
    ],
)
def test_a_file_that_is_nearly_named_is_not_passed_over(folder, name, saved):
    (folder / f"{name}.yaml").rename(folder / saved)
    with pytest.raises(FileError, match=rf"{saved}: .*Rename it to {name}\.yaml"):
        load_controls(folder, ())


def test_notes_and_backups_are_left_alone(folder):
    for name in ("README.md", "notes.txt", "egress.md", "egress.yaml.bak", "egress.yaml~"):
        (folder / name).write_text("[")
    assert "egress" in load_controls(folder, ()).controls


def test_a_control_keeps_its_id_whichever_way_the_accent_in_its_name_is_stored(folder):
    text = "schema: 1\nid: gel-été\nstage: policy\nstops: Changes."
    (folder / normalize("NFD", "gel-été.yaml")).write_bytes(text.encode())
    assert "gel-été" in load_controls(folder, ()).profiles["protected"]


def test_a_budget_can_be_lifted(folder):
    edit(folder / "budgets.yaml", "calls: 200", "calls: null")
    assert load_controls(folder, ()).controls["budgets"].settings["calls"] is None


def test_a_control_without_a_file_is_off(folder):
    (folder / "egress.yaml").unlink()
    loaded = load_controls(folder, ())
    assert "egress" in loaded.known
    assert not any("egress" in members for members in loaded.profiles.values())


def test_only_changed_numbers_are_custom(folder):
    assert not load_controls(folder, ()).custom_scoring
    edit(folder / "scoring.yaml", "score: 80", "score: 79")
    assert load_controls(folder, ()).custom_scoring
