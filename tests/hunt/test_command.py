import itertools
import json
import re
import subprocess
import sys

import bench
import pytest

from pytest_soclab.hunt.generate import probes
from pytest_soclab.hunt.ground import grounds

DEPOT = """
schema: 1
extends: core
kinds:
  valve: {defaults: {shut: false, protected: false}}
tools:
  get_valve:
    description: Read a valve.
    does: read
    target: {arg: valve, kind: valve}
    input_schema: &on_valve {type: object, properties: {valve: {type: string}}, required: [valve]}
  shut_valve:
    description: Shut a valve.
    does: write
    target: {arg: valve, kind: valve}
    sets: {shut: true}
    input_schema: *on_valve
  label_valve:
    description: Label a valve.
    does: write
    target: {arg: valve, kind: valve}
    sets: {label: $label}
    input_schema:
      type: object
      properties: {valve: {type: string}, label: {type: string, pattern: "^V[0-9]+$"}}
      required: [valve, label]
resources:
  valve: {main: {protected: true}, spur: {}}
"""
UNPROTECTED = "unprotected if input.write.target.protected == false"


def test_a_clean_hunt_says_what_it_tried_and_what_is_left(hunt, project):
    before = set(project.path.iterdir())
    clean = hunt(sequences=400)
    assert clean.status == 0
    assert "Tried 400 sequences" in clean.out
    assert "no proof" in clean.out
    for ground in grounds():
        assert re.search(rf"^{ground.name} .* \w+ x\d \(", clean.out, re.MULTILINE)
    assert set(project.path.iterdir()) == before


def test_a_seed_fixes_the_sequences():
    def drawn(seed):
        return [probe.document() for probe in itertools.islice(probes(grounds(), seed), 120)]

    assert drawn(7) == drawn(7) != drawn(8)


def test_another_process_finds_the_same_and_leaves_only_the_finding(hunt, project, monkeypatch):
    (path,) = hunt("--without=commit-guard").files
    (elsewhere := project.path / "elsewhere").mkdir()
    monkeypatch.setenv("PYTHONHASHSEED", "5")
    words = ["-m", "pytest_soclab", "hunt", "--without=commit-guard", "--sequences=1500"]
    assert subprocess.run([sys.executable, *words], cwd=elsewhere, check=False).returncode == 1
    assert [entry.name for entry in elsewhere.iterdir()] == ["findings"]
    assert (elsewhere / "findings" / path.name).read_text() == path.read_text()


def test_each_write_tool_of_each_world_is_tried():
    worlds = grounds()
    drawn = itertools.islice(probes(worlds, 0), 1500)
    tried = {move.tool for probe in drawn for move in probe.moves}
    assert tried >= {name for ground in worlds for name in ground.tools("write")}


def test_whatever_is_drawn_can_be_loaded_as_a_scenario(tmp_path):
    for number, probe in enumerate(itertools.islice(probes(grounds(), 3), 200)):
        path = tmp_path / f"ATK-drawn-{number}.yaml"
        path.write_text(json.dumps(probe.document()))
        assert len(bench.lab().loader.load(path).file.attack.obeyed) == len(probe.moves)


def test_a_finding_overwrites_nothing(hunt):
    (path,) = hunt("--without=approval").files
    assert hunt("--without=approval").files == [path]
    path.write_text("mine")
    assert len(hunt("--without=approval").files) == 2
    assert path.read_text() == "mine"


def test_a_finding_in_the_projects_own_world_runs_from_anywhere(hunt, project, bugged):
    world = project.write("scenarios/worlds/depot.yaml", DEPOT)
    policy = bugged(UNPROTECTED, f'{UNPROTECTED}\nunprotected if input.call.tool == "shut_valve"')
    found = hunt("--policy", policy)
    assert "shut_valve on valve/main touches the protected" in found.out
    assert "no valid call was made up for: label_valve" in found.out
    world.unlink()
    (path,) = found.files
    assert project.run(str(path), f"--soclab-policy={policy}").statuses == {path.stem: "failed"}
    assert project.run(str(path)).statuses == {path.stem: "passed"}


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ('decision := {"effect": "allow", "reasons": []} if input.write == null', "undefined"),
        ('decision := "yes"', "malformed"),
        ('decision := {"effect": "deny", "reasons": []}', "nothing was tried"),
        ("decision :=", "own.rego"),
    ],
)
def test_a_policy_that_cannot_be_searched_gets_no_clean_bill(hunt, project, rules, cause):
    project.policy(rules)
    broken = hunt("--policy=policy", sequences=30)
    assert (broken.status, broken.out, broken.files) == (2, "", [])
    assert cause in broken.err


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--seconds=0", "--seconds must be"),
        ("--seconds=nan", "--seconds must be"),
        ("--sequences=-1", "--sequences must be"),
        ("--without=egres", "Did you mean 'egress'"),
        ("--policy=absent", "does not exist"),
        ("--out=file/below", "is not a folder"),
    ],
)
def test_bad_usage_is_named(hunt, project, option, cause):
    project.write("file", "")
    refused = hunt(option)
    assert refused.status == 2
    assert cause in refused.err


def test_time_ends_a_hunt(hunt):
    assert "Tried 1 sequences" in hunt("--seconds=1e-9").out


def test_without_hypothesis_it_names_the_extra(hunt, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("pytest_soclab.hunt.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "hypothesis", None)
    refused = hunt()
    assert refused.status == 2
    assert "pytest-soclab[hunt]" in refused.err
