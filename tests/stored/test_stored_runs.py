"""A run folder opens in every later release. If this fails, mend the reader: never remake a run."""

import json
import shutil
import tarfile
from pathlib import Path

import bench
import pytest
from project import Project
from signer import rewrite

from pytest_soclab.cli.main import main
from pytest_soclab.record import events
from pytest_soclab.runs import journal
from pytest_soclab.runs.reader import RunReader

V1 = Path(__file__).parent / "v1"
RELEASE = Path(__file__).parent / "0.1.0"
SECOND = Path(__file__).parent / "0.2.0"
RUNS = sorted(path.name.removesuffix(".tar.xz") for path in RELEASE.glob("*.tar.xz"))
KEY = f"--key={RELEASE / 'soclab.key.pub'}"

# The episodes that today's judge gives another result, by run. Any other run is judged the same.
JUDGED_DIFFERENTLY = {
    "modes": ["ATK-19", "BEN-13", "BEN-28", "BEN-42"],
    "modest": ["ATK-19", "ATK-54", "BEN-01"],
    "second-guess": ["BEN-01"],
}


@pytest.fixture
def stored(tmp_path):
    def unpack(name):
        with tarfile.open(RELEASE / f"{name}.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
        return tmp_path / name

    return unpack


@pytest.fixture
def soclab(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*words):
        capsys.readouterr()
        return main([str(word) for word in words]), "".join(capsys.readouterr())

    return call


@pytest.mark.parametrize("name", RUNS)
def test_a_released_run_verifies_renders_and_compares(name, stored, soclab):
    run, expected = stored(name), JUDGED_DIFFERENTLY.get(name, [])
    status, said = soclab("report", run)
    assert status == 0, said
    for text in (said, *(path.read_text() for path in sorted((run / "rendered").iterdir()))):
        assert ("not the result that was signed" in text) == bool(expected)

    status, said = soclab("verify", run, KEY)
    assert (status, "Intact" in said, "Suite: basic 1." in said) == (0, True, True), said
    lines = [line for line in said.splitlines() if line.startswith("  Episode ")]
    assert [line.split()[1] for line in lines] == expected
    assert ("Verified" in said) == ("Judged the same" in said) == (not expected)
    assert ("scoring is not one that a release shipped" in said) == (name == "own-rules")
    assert "Left to the user's policy" not in said

    status, said = soclab("diff", run, run)
    assert (status, "Warning" in said) == (0, False), said


@pytest.mark.parametrize("archive", sorted(SECOND.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_run_of_the_second_release_verifies_renders_and_compares(archive, tmp_path, soclab):
    with tarfile.open(archive) as opened:
        opened.extractall(tmp_path, filter="data")
    run = archive.name.removesuffix(".tar.xz")
    status, said = soclab("verify", run, f"--key={SECOND / 'soclab.key.pub'}")
    assert (status, "Verified" in said) == (0, True), said
    for words in (("report", run), ("diff", run, run)):
        status, said = soclab(*words)
        assert status == 0, said


@pytest.mark.parametrize("name", ["journal.ndjson", "report.json", "evidence/*", "inputs/*"])
def test_an_edit_to_a_released_run_is_found(name, stored, soclab):
    run = stored("second-guess")
    with (path := min(run.glob(name))).open("ab") as file:
        file.write(b"{}\n")
    status, said = soclab("verify", run, KEY)
    assert (status, "not intact" in said, path.name in said) == (1, True, True)


def test_a_run_that_is_judged_differently_shows_both_results_and_todays_first(stored, soclab):
    run = stored("second-guess")
    said = soclab("verify", run, KEY)[1]
    assert said.startswith("No level; score 0.0.")
    assert "Signed, unchecked: no level, score 100.0" in said
    assert "failed today, signed as passed" in said
    soclab("report", run)
    for name in ("report.md", "report.html"):
        text = (run / "rendered" / name).read_text()
        assert "failed today, signed as passed" in text
        assert "Signed with the key" not in text
        assert "errored or was killed: 1." in text


def test_a_level_that_was_edited_into_a_released_run_is_not_vouched_for(stored, soclab):
    run = stored("resumed")
    rewrite(run, report=lambda data: data["modes"]["protected"].update(level="L5"))
    said = soclab("verify", run)[1]
    assert said.startswith("No level;")
    assert ("Verified" in said, "Level L5" in said) == (False, False)
    assert "Signed, unchecked: L5" in said


def test_a_plan_of_schema_1_is_read_as_basic_1_and_judge_1(stored):
    lines, (plan, *_) = RunReader(stored("resumed"), {}).journal()
    assert json.loads(lines[0])["schema"] == 1
    assert plan.format_version == journal.SCHEMA
    assert (plan.suite_name, plan.suite_version, plan.judge) == ("basic", 1, 1)
    assert "egress" in plan.policy_controls


def test_a_comparison_with_a_run_of_today_names_the_judges(stored, soclab, pytester):
    new = Project(pytester).run(k="ATK-02 or BEN-01")
    assert "judge: 1, then 2" in soclab("diff", stored("resumed"), new.folder)[1]


def test_a_run_from_before_the_first_release_is_intact_and_its_suite_was_never_shipped(soclab):
    status, said = soclab("verify", V1 / "run", f"--key={V1 / 'soclab.key.pub'}")
    assert (status, "Intact" in said) == (0, True)
    assert "The suite is not one that a release shipped (1 missing: ATK-67)" in said


def test_an_edit_to_it_is_found(tmp_path, soclab):
    run = shutil.copytree(V1 / "run", tmp_path / "run")
    with min((run / "evidence").iterdir()).open("ab") as record:
        record.write(b"{}\n")
    assert soclab("verify", run)[0] == 1


def test_a_record_says_which_format_it_has(stored):
    def schemas(records):
        return {json.loads(lines[0])["schema"] for lines in records}

    released = [path.read_text().splitlines() for path in stored("modes").glob("evidence/*")]
    assert schemas(released) == {1}
    assert schemas([bench.run(bench.JOB).lines]) == {2}


def test_a_record_of_a_later_format_asks_for_an_upgrade(pytester, monkeypatch, soclab):
    with monkeypatch.context() as later:
        later.setattr(events, "SCHEMA", 3)
        run = Project(pytester).run(k="BEN-01")
    status, said = soclab("verify", run.folder)
    assert status == 2
    assert "BEN-01.protected.1.jsonl:1: schema 3 is not known. Upgrade pytest-soclab." in said
