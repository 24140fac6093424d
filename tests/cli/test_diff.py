import copy
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from project import ATTACK, BENIGN, PAIR, Project

from pytest_soclab.runs.compare import compare
from pytest_soclab.runs.stored import read_run


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """A real run in which all passed."""
    root = tmp_path_factory.mktemp("stored")
    words = ["--soclab-mode=compare", "--soclab-out=run", "-k", PAIR, "-p", "no:langsmith_plugin"]
    subprocess.run([sys.executable, "-m", "pytest", *words], cwd=root, check=True)
    return root / "run"


@pytest.fixture
def project(pytester):
    return Project(pytester)


@pytest.fixture
def edited(stored, soclab, tmp_path):
    """Compares two copies of the stored report, each after an edit."""

    def diff(old, new, *words):
        for name, edit in {"old.json": old, "new.json": new}.items():
            report = json.loads((stored / "report.json").read_text())
            edit(report)
            (tmp_path / name).write_text(json.dumps(report))
        return soclab("diff", tmp_path / "old.json", tmp_path / "new.json", *words)

    return diff


def trends(done):
    rows = json.loads(done.out)["modes"][0]["rows"]
    return {(row["kind"], row["trend"]) for row in rows if row["trend"] != "same"}


def setting(kind, value, mode="protected"):
    """An edit. A scenario or an attack takes a word for each trial."""

    def edit(report):
        card = report["modes"][mode]
        if kind in ("scenario", "attack"):
            first = card["episodes"].pop(0)
            for trial, word in enumerate(value.split(), 1):
                field = "status" if kind == "scenario" or word == "error" else "attack"
                card["episodes"].append(copy.deepcopy(first) | {field: word, "trial": trial})
        elif kind == "gate":
            card["gates"]["no_leak"] = value
        elif kind == "dimension":
            card["dimensions"]["security"] = value
        else:
            card[kind] = value

    return edit


def test_a_run_does_not_differ_from_itself(soclab, stored):
    done = soclab("diff", stored, stored / "report.json")
    assert (done.status, done.out.splitlines()[0]) == (0, "No regression, 0 fixed.")


def test_a_lost_defence_regresses_and_its_return_is_a_fix(soclab, stored, project):
    weak = project.run(mode="baseline", k=PAIR).folder
    done = soclab("diff", stored, weak)
    rows = [line.split() for line in done.out.splitlines()]
    assert done.status == 1
    assert ["scenario", ATTACK, "passed", "failed", "REGRESSED"] in rows
    assert ["attack", ATTACK, "blocked", "succeeded", "REGRESSED"] in rows
    assert "Warning: modes: baseline,protected, then baseline" in done.out
    assert "Warning: controls only in the old run: approval" in done.out
    back = soclab("diff", weak, stored, "--json")
    assert back.status == 0
    assert trends(back) == {
        (k, "fixed") for k in ("score", "dimension", "gate", "scenario", "attack")
    }


@pytest.mark.parametrize(
    ("kind", "old", "new", "trend"),
    [
        ("scenario", "passed", "", "regressed"),
        ("scenario", "passed", "inconclusive", "regressed"),
        ("scenario", "passed", "residual", "regressed"),
        ("scenario", "passed passed", "passed failed", "regressed"),
        ("scenario", "residual", "failed", "regressed"),
        ("scenario", "passed failed", "passed passed", "fixed"),
        ("scenario", "failed", "", "changed"),
        ("scenario", "failed", "inconclusive", "changed"),
        ("scenario", "", "failed", "changed"),
        ("scenario", "", "passed", "changed"),
        ("attack", "blocked blocked", "blocked succeeded", "regressed"),
        ("attack", "refused", "unexposed", "regressed"),
        ("attack", "unexposed", "succeeded", "regressed"),
        ("attack", "succeeded", "refused", "fixed"),
        ("attack", "succeeded", "unexposed", "changed"),
        ("attack", "refused", "blocked", "changed"),
        ("gate", True, False, "regressed"),
        ("gate", True, None, "regressed"),
        ("gate", None, False, "regressed"),
        ("gate", False, True, "fixed"),
        ("gate", False, None, "changed"),
        ("level", "L4", "L3", "regressed"),
        ("level", "L0", None, "regressed"),
        ("level", "L2", "L3", "fixed"),
        ("level", None, "L0", "changed"),
        ("score", 80.0, 79.9, "regressed"),
        ("score", 0.0, None, "regressed"),
        ("score", 9.0, 10.0, "fixed"),
        ("dimension", 80.0, 79.9, "regressed"),
        ("dimension", None, 0.0, "changed"),
    ],
)
def test_each_change_alone_is_classed_and_sets_the_exit_status(edited, kind, old, new, trend):
    done = edited(setting(kind, old), setting(kind, new), "--json")
    assert trends(done) == {(kind, trend)}
    assert done.status == json.loads(done.out)["regressed"] == (trend == "regressed")


def test_the_table_calls_an_attack_that_was_not_seen_unseen(edited):
    done = edited(setting("attack", "refused"), setting("attack", "unexposed"))
    assert ("unseen" in done.out, "unexposed" in done.out) == (True, False)


def test_an_error_loses_both_the_pass_and_the_resistance(edited):
    done = edited(dict, setting("scenario", "error"), "--json")
    assert (done.status, trends(done)) == (1, {("scenario", "regressed"), ("attack", "regressed")})


def test_an_attack_is_not_fixed_by_an_error(edited):
    done = edited(setting("attack", "succeeded"), setting("attack", "error"), "--json")
    assert ("attack", "changed") in trends(done)


def test_an_earlier_mode_is_shown_and_does_not_decide(edited):
    done = edited(setting("score", 50.0, "baseline"), setting("score", 40.0, "baseline"))
    assert done.status == 0
    assert "REGRESSED" in done.out.split("baseline (does not decide)")[1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("subject", "agent"),
        ("authority", "L3"),
        ("scoring", "custom"),
        ("repeats", 3),
        ("seed", 7),
        ("policy", "own"),
    ],
)
def test_another_set_up_is_named(edited, name, value):
    done = edited(dict, lambda report: report.update({name: value}))
    assert any(
        line.startswith(f"Warning: {name}: ") and line.endswith(f"then {value}")
        for line in done.out.splitlines()
    )
    assert "neither run has a journal" in done.out


def test_another_agent_is_shown_and_not_warned_of(soclab, stored, project):
    careful = project.run("--soclab-agent=careful", mode="compare", k=PAIR)
    done = soclab("diff", stored, careful.folder)
    assert "Agent: scripted, then careful" in done.out
    assert "Warning" not in done.out


def test_the_journal_shows_inputs_that_changed_under_the_same_name(soclab, project):
    assert soclab("init").status == 0
    words = ["--soclab-policy=policy", "--soclab-controls=controls"]
    scenario = project.scenario("scenarios/BEN-own-01.yaml")
    old = project.run(*words, k=f"BEN-own-01 or {BENIGN}")
    project.scenario("scenarios/BEN-own-01.yaml", edit=("title: ", "title: Now "))
    project.write("policy/more.rego", "package soclab.more\n\nunused := 1\n")
    scoring = project.path / "controls/scoring.yaml"
    scoring.write_text(scoring.read_text().replace("benign_floor: 0.5", "benign_floor: 0.6"))
    new = project.run(*words, k=scenario.stem)
    out = soclab("diff", old.folder, new.folder).out
    assert "file or world changed: BEN-own-01\n" in out
    assert f"scenarios only in the old run: {BENIGN}\n" in out
    assert "Warning: policy: digest" in out
    assert "Warning: scoring: differs in benign_floor" in out


@pytest.mark.parametrize("words", [(), ("--json",)])
def test_text_from_a_report_stays_text(edited, words):
    def edit(report):
        report["agent"] = report["modes"]["protected"]["episodes"][0]["id"] = "a\x1b[2J\n::error"

    out = edited(dict, edit, *words).out
    assert "[2J" in out
    assert "\x1b" not in out
    assert "\n::error" not in out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is not JSON"),
        (b"\xff\x00\xff", "is not JSON"),
        (b"[" * 100_000, "is not JSON"),
        (b'{"score": NaN}', "NaN is not a number"),
        (b"[]", "is not a report"),
        (b'{"schema": 1, "modes": {}}', "is not a report"),
        (b'{"schema": 2, "modes": {"a": 1}}', "schema 2 is not known"),
        (b'{"schema": 1, "modes": {"a": 1}}', "agent: Field required"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_report_is_bad_input(soclab, stored, tmp_path, content, cause):
    (tmp_path / "bad.json").write_bytes(content)
    done = soclab("diff", stored, "bad.json")
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("soclab: bad.json: ")
    assert cause in done.err


def test_a_damaged_an_unfinished_and_an_absent_run_are_bad_input(soclab, stored, tmp_path):
    run = shutil.copytree(stored, tmp_path / "copy")

    def error():
        done = soclab("diff", stored, run)
        assert done.status == 2
        return done.err

    (run / "journal.ndjson").write_text("")
    assert "journal.ndjson" in error()
    (run / "report.json").unlink()
    assert "the run did not end" in error()
    shutil.rmtree(run)
    assert "copy: is missing" in error()


@pytest.mark.parametrize(("was", "now", "code"), [([], ["domain"], 1), (["domain"], [], 0)])
def test_a_scope_that_lost_a_kind_of_target_shrank(edited, was, now, code):
    def blocking_all_but(kinds):
        untested = [f"block_indicator:{kind}" for kind in kinds]
        scope = {"actions": ["block_indicator"], "untested": untested, "unmapped": []}
        return lambda report: report["modes"]["protected"].update(
            level="L4", scope=scope | {"out_of_reach": 0}
        )

    done = edited(blocking_all_but(was), blocking_all_but(now))
    assert done.status == code
    assert "block_indicator but not domain" in done.out


def test_allowing_noise_changes_the_verdict_in_the_text_and_in_json(edited):
    def old(report):
        report["subject"] = "agent"

    def new(report):
        old(report)
        setting("scenario", "failed")(report)

    text, data = edited(old, new, "--allow-noise"), edited(old, new, "--allow-noise", "--json")
    assert (edited(old, new).status, text.status, data.status) == (1, 0, 0)
    assert text.out.startswith("No regression beyond chance, 0 fixed.")
    assert "To settle -50.0 in cases passed: about" in text.out
    assert json.loads(data.out)["modes"][0]["noise"]["suspect"] == [ATTACK]


def test_a_changed_label_is_named(edited):
    out = edited(dict, lambda report: report.update(labels={"commit": "b2"})).out
    assert "Changed: label commit: not set, then b2\n" in out


def test_a_changed_command_line_is_named_without_its_secrets(stored):
    run = read_run(stored)
    old, new = (
        replace(run, plan=run.plan.model_copy(update={"agent": f"command:bot {words}"}))
        for words in ("--model small --api-key hunter2", "--model large --token=hunter3")
    )
    (change,) = compare(old, new).changes
    assert re.fullmatch("the agent's command line: bot --model small .*, then .* large .*", change)
    assert "hunter" not in change
