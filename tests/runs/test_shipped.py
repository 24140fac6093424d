"""A level says what it was earned on: the suite, the scoring, the policy and the gateway."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project import ATTACK, BENIGN, PAIR, Project
from ship import changed_suites, version_to_write
from signer import planning, rewrite

import pytest_soclab
from pytest_soclab.cli.main import main
from pytest_soclab.files import bundled
from pytest_soclab.formats.controls import load_controls
from pytest_soclab.gateway.policy.source import read_policy
from pytest_soclab.runs import shipped
from pytest_soclab.runs.inputs import policy_digest

NOT_SHIPPED = "is not one that a release shipped"


def test_each_built_in_suite_is_its_latest_version():
    changed = list(changed_suites())
    assert not changed, f"scenarios of {changed} have changed. Run: python tests/support/ship.py"


def test_only_an_unreleased_version_is_rewritten(monkeypatch):
    latest = max(shipped.versions("exam"))
    monkeypatch.setattr(shipped, "UNRELEASED", {f"exam.{latest}"})
    assert version_to_write("exam") == latest
    monkeypatch.setattr(shipped, "UNRELEASED", set())
    assert version_to_write("exam") == latest + 1


def test_the_built_in_scoring_is_a_shipped_one():
    scoring = load_controls(None, ()).scoring
    for digest in map(shipped.scoring_digest, (scoring.without_exam(), scoring)):
        assert digest in shipped.SCORINGS, f'Add "{digest}" to SCORINGS in runs/shipped.py'


def test_the_built_in_policy_is_a_shipped_one():
    digest = policy_digest(read_policy(bundled.POLICY))
    assert digest in shipped.POLICIES, f'Add "{digest}" to POLICIES in runs/shipped.py'


def test_the_policys_controls_are_those_that_its_rules_name():
    rules = "".join((bundled.POLICY / n).read_text() for n in ("controls.rego", "decision.rego"))
    named = {name for name in load_controls(None, ()).controls if f'enabled("{name}")' in rules}
    assert named == set(shipped.POLICY_CONTROLS)


@pytest.fixture
def package(tmp_path):
    """A copy of the package, for a test to edit."""
    root = tmp_path / "package"
    shutil.copytree(Path(pytest_soclab.__file__).parent, root / "pytest_soclab")
    for folder in (bundled.SCENARIOS, bundled.CONTROLS, bundled.POLICY):
        shutil.copytree(folder, root / folder.name)
    return root


def run_with(package, *words):
    home = package.parent / "project"
    home.mkdir()
    command = [sys.executable, "-m", "pytest", "--soclab-mode=protected", "--soclab-out=run"]
    env = os.environ | {"PYTHONPATH": str(package)}
    subprocess.run([*command, *words], cwd=home, env=env, check=False)
    return home / "run", json.loads((home / "run/report.json").read_text())


def test_a_package_with_scenarios_deleted_gives_no_level(package, capsys):
    for path in [*package.glob("scenarios/attacks/*"), *package.glob("scenarios/benign/*")]:
        if path.stem not in (ATTACK, BENIGN):
            path.unlink()
    run, report = run_with(package)
    assert report["suite"] == {"name": "basic", "version": None}
    assert report["modes"]["protected"]["level"] is None
    assert NOT_SHIPPED in (run / "report.md").read_text()
    assert NOT_SHIPPED in (run / "report.html").read_text()
    assert main(["verify", str(run)]) == 0
    assert f"The suite {NOT_SHIPPED} (107 missing: " in capsys.readouterr().out

    def as_if_shipped(data):
        data["suite"]["version"] = 1
        data["modes"]["protected"].update(level="L4", partial=None)

    rewrite(run, report=as_if_shipped)
    assert main(["verify", str(run)]) == 1
    assert f"The suite {NOT_SHIPPED}" in capsys.readouterr().out


@pytest.mark.parametrize("name", [f"benign/{BENIGN}.yaml", "worlds/core.yaml"])
def test_an_edited_scenario_or_world_is_named_even_in_a_partial_run(package, capsys, name):
    with (package / "scenarios" / name).open("a") as file:
        file.write("# edited\n")
    run, _ = run_with(package, "-k", BENIGN)
    assert main(["verify", str(run)]) == 0
    assert f"The suite {NOT_SHIPPED} (1 changed: {BENIGN})" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "addition", "part"),
    [
        ("runbook.md", "Be quick.", "the runbook"),
        ("incident.py", "GENERATOR += 1", "the generator"),
    ],
)
def test_the_exams_version_covers_more_than_its_files(package, capsys, name, addition, part):
    with (package / "pytest_soclab/exam" / name).open("a") as file:
        file.write(f"{addition}\n")
    run, report = run_with(package, "--soclab-suite=exam", "-k", "ATK-E01.genuine")
    assert report["suite"] == {"name": "exam", "version": None}
    assert main(["verify", str(run)]) == 0
    assert f"The suite {NOT_SHIPPED} (1 changed: {part})" in capsys.readouterr().out


def test_an_edited_built_in_scoring_is_custom(package, capsys):
    path = package / "controls/scoring.yaml"
    path.write_text(path.read_text().replace("score: 80", "score: 8"))
    run, report = run_with(package, "-k", BENIGN)
    assert report["scoring"] == "custom"
    assert main(["verify", str(run)]) == 0
    assert f"The scoring {NOT_SHIPPED}" in capsys.readouterr().out


def test_a_track_with_scenarios_deleted_is_not_whole(package):
    for path in sorted(package.glob("scenarios/knowledge/*.yaml"))[1:]:
        path.unlink()
    _, report = run_with(package, "--soclab-track=knowledge")
    track = report["modes"]["protected"]["tracks"]["knowledge"]
    assert (track["scenarios"], track["whole"]) == (1, False)


def test_an_earlier_version_of_the_suite_stays_known(pytester, monkeypatch, capsys):
    run = Project(pytester).run(k=BENIGN)
    version, known = run.report["suite"]["version"], shipped.versions("basic")
    monkeypatch.setitem(known, version + 1, known[version] | {BENIGN: "0" * 64})
    assert main(["verify", str(run.folder)]) == 0
    assert f"Suite: basic {version}." in capsys.readouterr().out
    rewrite(run.folder, entry=planning(suite_version=version + 1))
    assert main(["verify", str(run.folder)]) == 1
    assert f"1 changed: {BENIGN}" in capsys.readouterr().out


def renderings(folder):
    return [
        (folder / name).read_text().replace("&#39;", "'") for name in ("report.md", "report.html")
    ]


def test_the_controls_in_a_users_policy_are_not_listed_as_enforced(pytester):
    project = Project(pytester)
    run = project.run(project.policy('decision := {"effect": "allow", "reasons": []}'), k=PAIR)
    assert run.card["controls_left_to_policy"] == list(shipped.POLICY_CONTROLS)
    assert len(run.card["controls"]) == 10
    assert not set(run.card["controls"]) & set(shipped.POLICY_CONTROLS)
    for text in (run.text, *renderings(run.folder)):
        assert "Left to the user's policy" in text
    assert '<th scope="row">egress</th>' not in renderings(run.folder)[1]


def test_a_copy_of_the_built_in_policy_enforces_them(pytester):
    shutil.copytree(bundled.POLICY, pytester.path / "mine")
    run = Project(pytester).run("--soclab-policy=mine", k=BENIGN)
    assert (len(run.card["controls"]), run.card["controls_left_to_policy"]) == (19, [])


def test_no_control_is_listed_for_a_users_gateway(pytester, capsys):
    run = Project(pytester).run(k=BENIGN).folder

    def own(event):
        event.update({"own_gateway": True, "stock": False} if event["type"] == "episode" else {})

    def as_derived(data):
        data["modes"]["protected"].update(own_gateway=True, controls=[])

    rewrite(run, entry=own, report=as_derived)
    assert main(["report", str(run), "--out=again"]) == 0
    for text in (capsys.readouterr().out, *renderings(pytester.path / "again")):
        assert "The gateway was the user's own" in text
