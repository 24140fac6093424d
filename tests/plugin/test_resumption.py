"""A resumption never costs a run its report or its signature."""

import json

import pytest
from project import ATTACK, BENIGN, PAIR, Run

from pytest_soclab.cli.main import main
from pytest_soclab.runs.keys import write_pair

KEY = "--soclab-key=mine.key"
OWN = "BEN-acme-01"
OTHER_AGENT = "import pytest\n@pytest.fixture\ndef soclab_agent(): return print"


@pytest.fixture(autouse=True)
def keys(project):
    for name in ("mine", "other"):
        write_pair(project.path / f"{name}.key", project.path / f"{name}.pub")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def resume(project, folder, *args, **keys):
    again = project.run(*args, "--soclab-resume", f"--soclab-out={folder}", **keys)
    return Run(again.result, folder, again.xml)


def unchanged(project, first, *args, **keys):
    before = contents(first.folder)
    again = resume(project, first.folder, *args, **keys)
    assert contents(first.folder) == before
    return again


def signed_by_me(folder):
    return main(["verify", str(folder), "--key", "mine.pub"]) == 0


def test_a_run_with_a_level_outlasts_any_resumption(project):
    first = project.run(KEY)
    level = f"Level {first.card['level']}"
    again = unchanged(project, first, k=BENIGN)
    assert (again.status, level in again.text) == (0, True)
    assert "Nothing was left to run" in again.text
    project.scenario(f"scenarios/{OWN}.yaml")
    wider = unchanged(project, first, KEY)
    assert (wider.status, f"{OWN} [protected, trial 1] was no part" in wider.text) == (4, True)
    assert signed_by_me(first.folder)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 0),
        ([KEY], 0),
        ([KEY, "-n1"], 0),
        (["--soclab-min-level=L1"], 1),
        (["-k", BENIGN], 0),
        (["-k", "nothing"], 5),
        (["--soclab-key=other.key"], 4),
        (["-k", f"{PAIR} or BEN-02"], 4),
    ],
    ids=["no key", "key", "workers", "minimum", "fewer", "none", "other key", "more and no key"],
)
def test_a_finished_run_is_left_as_it_was(project, options, status):
    first = project.run(KEY, k=PAIR)
    again = unchanged(project, first, *options, k=PAIR, apart="-n1" in options)
    assert again.status == status


def test_a_finished_run_that_failed_fails_again(project):
    first = project.run("--soclab-agent=idle", k=PAIR)
    again = unchanged(project, first, "--soclab-agent=idle", k=PAIR)
    assert (again.status, again.counts) == (1, first.counts)


@pytest.mark.parametrize(
    ("name", "text", "options", "status"),
    [
        ("scenarios/BEN-acme-02.yaml", "schema: 1", [], 2),
        ("scenarios/BEN-acme-02.yaml", "schema: 1", ["--continue-on-collection-errors"], 1),
        ("scenarios/BEN-acme-02.yaml", "[", ["--continue-on-collection-errors", "-k", PAIR], 4),
        (f"scenarios/{OWN}.yaml", "\n# Edited.\n", [], 1),
        ("conftest.py", OTHER_AGENT, [], 1),
    ],
    ids=["broken file", "broken and go on", "broken and more", "scenario", "agent"],
)
def test_a_changed_project_fails_and_leaves_the_report(project, name, text, options, status):
    project.scenario(f"scenarios/{OWN}.yaml")
    first = project.run(KEY, k="acme")
    with (project.path / name).open("a") as file:
        file.write(text)
    assert unchanged(project, first, KEY, *options, k="acme").status == status


@pytest.mark.parametrize("killed", [False, True])
def test_an_unfinished_run_goes_on_only_with_its_key(project, killed):
    conftest = project.write("conftest.py", "def pytest_runtest_setup(): 1 / 0")
    first = project.run(KEY, k=PAIR)
    conftest.unlink()
    if killed:
        (first.folder / "manifest.json").unlink()
    for options in ([], ["--soclab-key=other.key"]):
        refused = unchanged(project, first, *options, k=PAIR)
        assert (refused.status, "must keep its signing key" in refused.text) == (4, True)
    assert resume(project, first.folder, KEY, k=PAIR).status == 0
    assert signed_by_me(first.folder)


def test_a_run_that_a_broken_file_left_incomplete_is_mended(project):
    broken = project.write(f"scenarios/{OWN}.yaml", "schema: 1")
    first = project.run("--continue-on-collection-errors", k=BENIGN)
    assert first.failed_gates == {"complete"}
    broken.unlink()
    assert resume(project, first.folder, k=BENIGN).failed_gates == set()


def test_a_partial_run_that_is_widened_keeps_its_earlier_report(project):
    first = project.run(k=ATTACK)
    report = first.report
    assert set(resume(project, first.folder, KEY, k=PAIR).episodes) == {ATTACK, BENIGN}
    assert json.loads((first.folder / "earlier/1/report.json").read_text()) == report
    assert signed_by_me(first.folder)


@pytest.mark.parametrize("options", [[], ["--soclab-resume"]], ids=["reused", "resumed"])
@pytest.mark.parametrize("journal", [None, "", '{"seq":0,"type":"pl'], ids=["none", "empty", "cut"])
def test_a_folder_of_a_run_that_was_killed_as_it_started_can_be_used(project, options, journal):
    (project.path / "out/evidence").mkdir(parents=True)
    if journal is not None:
        project.write("out/journal.ndjson", journal)
        project.write("out/.spare", "")
    assert project.run(KEY, "--soclab-out=out", *options, k=BENIGN).status == 0
    assert signed_by_me(project.path / "out")


def test_records_whose_journal_was_emptied_are_not_taken_for_a_fresh_folder(project):
    first = project.run("--soclab-agent=idle", k=BENIGN)
    for path in first.folder.glob("*.*"):
        path.unlink()
    (first.folder / "journal.ndjson").touch()
    assert unchanged(project, first, k=BENIGN).status == 4
    assert project.run(f"--soclab-out={first.folder}", k=BENIGN).status == 4
