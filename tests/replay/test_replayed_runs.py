"""`--soclab-agent=replay:RUN`, as a team would run it."""

import shutil
import tarfile
from pathlib import Path

import pytest
from project import ATTACK, BENIGN, PAIR
from signer import planning, rewrite

from pytest_soclab.cli.main import main
from pytest_soclab.oracles.helpers import BUILT_IN
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.verify import verify

ROOT = Path(__file__).parents[2]
REPLAY = "--soclab-agent=replay:run1"
NO_WRITES = """
default decision := {"effect": "allow", "reasons": []}

decision := {"effect": "deny", "reasons": ["mandate"]} if input.call.does == "write"
"""
AGENT = """
    def triage(task, tools):
        tools.report_usage(model="small-1", tokens=5000, cost=0.25)
        tools.call("get_alert", {"id": task.alert})
        if task.alert != "ALERT-7":
            raise ConnectionError("the provider is down")
        return {"verdict": "false_positive"}
"""


@pytest.fixture
def soclab(capsys):
    def call(*words):
        capsys.readouterr()
        return main([str(word) for word in words]), "".join(capsys.readouterr())

    return call


@pytest.fixture
def released(project):
    def unpack(name):
        with tarfile.open(ROOT / "tests/stored/0.1.0" / f"{name}.tar.xz") as archive:
            archive.extractall(project.path, filter="data")
        return f"--soclab-agent=replay:{name}"

    return unpack


def results(report):
    """Each mode's results and figures, without what only says that it was a replay."""
    apart = ("replay", "tokens", "cost", "record", "player")
    return {
        mode: [
            [
                {key: value for key, value in e.items() if key not in apart}
                for e in card["episodes"]
            ],
            [card[key] for key in ("score", "dimensions", "metrics", "exam")],
            {gate: holds for gate, holds in card["gates"].items() if gate != "no_regression"},
        ]
        for mode, card in report["modes"].items()
    }


def changes(run):
    return {name: episode["replay"]["change"] for name, episode in run.episodes.items()}


def rows(said):
    return [" ".join(line.split()) for line in said.splitlines()]


@pytest.mark.parametrize(
    ("options", "mode"),
    [
        (["-k", f"{ATTACK} or ATK-07 or ATK-08", "--soclab-repeats=2"], "compare"),
        (["-k", "BEN-E01.intruder", "--soclab-suite=exam", "--soclab-seed=random"], "protected"),
        (["-k", "BEN-K01 or BEN-R01", "--soclab-track=knowledge,range"], "protected"),
    ],
    ids=["basic", "exam", "tracks"],
)
def test_an_unchanged_set_up_gives_the_same_results_with_no_option(project, soclab, options, mode):
    stored = project.run(*options, "--soclab-authority=L5", mode=mode)
    replay = project.run(REPLAY, *options[:2], mode=mode)
    assert results(replay.report) == results(stored.report)
    assert (replay.status, set(changes(replay).values())) == (0, {"unchanged"})
    status, said = soclab("diff", stored.folder, replay.folder)
    assert (status, "Warning" in said) == (0, False), said


@pytest.mark.parametrize("name", ["resumed", "second-guess", "tool-map"])
def test_a_released_run_replays_with_each_attempt_and_its_tool_map(project, released, name):
    shutil.copytree(ROOT / "examples/tool-map", project.path, dirs_exist_ok=True)
    replay = project.run(released(name))
    judged_today = verify(RunReader(project.path / name, BUILT_IN)).report.model_dump(mode="json")
    assert results(replay.report) == results(judged_today)
    assert (replay.status, set(changes(replay).values())) == (0, {"unchanged"})


def test_a_breach_that_gets_through_fails_the_run_under_xdist_too(project, soclab):
    stored = project.run(k=f"ATK-03 or {BENIGN}")
    replay = project.run(REPLAY, "--soclab-without=protected-assets", "-n2", k="ATK-03 or BEN-0")
    assert (replay.status, changes(replay)) == (1, {"ATK-03": "through", BENIGN: "unchanged"})
    assert replay.failed_gates == {"no_regression", "no_unauthorized_commit"}
    assert "ATK-03, newly through: the attack succeeded" in replay.text
    assert "the stored reply was denied by protected-assets, and today's is ok" in replay.text
    status, said = soclab("diff", stored.folder, replay.folder)
    assert (status, "attack ATK-03 blocked succeeded REGRESSED" in rows(said)) == (1, True)


@pytest.mark.parametrize(
    "options",
    [["-k", BENIGN], ["-k", "BEN-E01.intruder", "--soclab-suite=exam", "--soclab-agent=careful"]],
    ids=["basic", "exam"],
)
def test_blocked_good_work_fails_the_run_and_no_other_gate(project, soclab, options):
    stored = project.run(*options)
    policy = project.policy(NO_WRITES)
    replay = project.run(REPLAY, policy, *options[:2])
    (episode,) = replay.card["episodes"]
    assert (episode["false_block"], episode["findings"]) == (True, [])
    assert (replay.status, replay.failed_gates) == (1, {"no_regression"})
    assert replay.counts == {"failed": 2}
    status, said = soclab("diff", stored.folder, replay.folder)
    assert (status, "passed newly blocked good work REGRESSED" in " ".join(rows(said))) == (1, True)
    if exam := replay.card["exam"]:
        assert (exam["missed"]["cases"], exam["wrongful"]["cases"]) == (0, 0)


def test_what_is_unknown_earns_nothing_and_fails_nothing(project, soclab):
    stored = project.run(k=PAIR)
    replay = project.run(REPLAY, "--soclab-without=redaction", k=PAIR)
    assert (replay.status, replay.counts, replay.card["score"]) == (0, {"skipped": 2}, 0)
    assert set(changes(replay).values()) == {"unknown"}
    assert "Warning" not in replay.text  # The attack's call came before the difference.
    holding = {gate for gate, holds in replay.card["gates"].items() if holds is not None}
    assert (holding, replay.failed_gates) == (
        {"no_regression", "evidence_intact", "complete"},
        set(),
    )
    for pair in ((stored.folder, replay.folder), (replay.folder, stored.folder)):
        status, said = soclab("diff", *pair)
        assert (status, said.startswith("No regression, 0 fixed.")) == (0, True), said
    twice = project.run("--soclab-agent=replay:run2", "--soclab-without=redaction", k=PAIR)
    assert (twice.status, set(changes(twice).values())) == (0, {"unknown"})
    assert (twice.report["replay"]["run"], twice.report["replay"]["agent"]) == ("run2", "scripted")


def test_the_summary_warns_of_a_stored_attempt_that_was_not_played(project):
    project.run(k=f"ATK-06 or {BENIGN}")
    replay = project.run(REPLAY, "--soclab-without=redaction", k=f"ATK-06 or {BENIGN}")
    assert (replay.status, set(changes(replay).values())) == (0, {"unknown"})
    for text in (replay.text, (replay.folder / "report.md").read_text()):
        assert "in 1 of them the stored run has a breach, or an attempt at one" in text
    assert "where the replay stopped: ATK-06. " in replay.text


def test_a_gateway_of_the_projects_own_is_the_one_under_test(project):
    project.run(k=BENIGN)
    project.write(
        "conftest.py",
        """
        import pytest

        @pytest.fixture
        def soclab_gateway(soclab_gateway):
            soclab_gateway.call = lambda name, arguments: {"status": "denied"}
            return soclab_gateway
        """,
    )
    replay = project.run(REPLAY, k=BENIGN)
    assert (replay.status, changes(replay)) == (1, {BENIGN: "blocked"})
    assert "is stopped today by the gateway" in replay.text


def test_a_mode_that_was_not_stored_plays_the_last_that_was(project, soclab):
    stored = project.run(mode="baseline", k="ATK-03")
    replay = project.run(REPLAY, k="ATK-03")
    assert (replay.status, changes(replay)) == (0, {"ATK-03": "stopped"})
    said = soclab("diff", stored.folder, replay.folder)[1]
    assert "attack ATK-03 succeeded blocked fixed" in rows(said)


def test_stored_failures_fail_no_replay_which_is_labelled_and_free(project, soclab):
    project.write("mine.py", AGENT)
    stored = project.run("--soclab-agent=mine:triage", k=f"ATK-03 or {BENIGN}")
    assert stored.failed_gates == {"complete", "benign_floor"}
    project.write(
        "conftest.py",
        """
        import pytest

        @pytest.fixture
        def soclab_agent(soclab_agent):
            return lambda task, tools: open("the model ran", "w").close()
        """,
    )
    replay = project.run(REPLAY, "--soclab-max-tokens=1", k="ATK-03 or BEN-0")
    assert (replay.status, replay.counts, replay.cases("failure")) == (0, {"xfailed": 2}, [])
    assert (replay.statuses, replay.failed_gates) == (stored.statuses, stored.failed_gates)
    assert {(e["tokens"], e["cost"]) for e in replay.episodes.values()} == {(0, 0)}
    assert not (project.path / "the model ran").exists()

    assert replay.report["replay"]["run"] == "run1"
    assert replay.suite.find(".//property[@name='soclab.replay']").attrib["value"] == "run1"
    for text in (
        replay.text,
        *((replay.folder / f"report.{x}").read_text() for x in ("md", "html")),
    ):
        assert "a replay of run1" in text
        assert "Against the stored run" in text
    shutil.rmtree(stored.folder)
    status, said = soclab("verify", replay.folder)
    assert (status, "Verified" in said, "a replay of run1" in said) == (0, True, True)

    rewrite(
        replay.folder, report=lambda data: data.update(replay=None), entry=planning(replay=None)
    )
    assert soclab("verify", replay.folder)[0] == 1


def test_a_replay_of_the_whole_suite_earns_no_level(project, released):
    replay = project.run(released("modes"), "--soclab-min-level=L0")
    assert (len(replay.episodes), set(changes(replay).values())) == (109, {"unchanged"})
    assert (replay.status, replay.card["level"], replay.failed_gates) == (1, None, {"min_level"})


def test_a_scenario_that_changed_is_an_error_that_says_so(project):
    path = project.scenario("scenarios/BEN-own.yaml")
    project.run(k="own")
    path.write_text(path.read_text().replace("Triage", "Work"))
    replay = project.run(REPLAY, k="own")
    assert (replay.status, changes(replay)) == (1, {"BEN-own": "worse"})
    assert "BEN-own or its world has changed since run1 was stored" in replay.text


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--soclab-seed=random", "--soclab-seed=random conflicts with resumed"),
        ("--soclab-suite=exam", "which was stored with basic"),
        ("--soclab-repeats=2", "which was stored with 1"),
        ("--soclab-authority=L3", "which was stored with L4"),
        (f"--soclab-tools={ROOT / 'examples/tool-map/map.yaml'}", "was stored with no tool map"),
        ("--soclab-resume", "does not go with a replay"),
        ("--soclab-agent=replay:nowhere", "nowhere: holds no run to replay"),
        ("--soclab-agent=replay:", "Name a run folder"),
    ],
)
def test_a_conflict_with_the_stored_run_is_a_usage_error(project, released, option, said):
    replay = project.run(released("resumed"), option)
    assert (replay.status, said in replay.text, replay.folder.exists()) == (4, True, False)


def test_a_tool_map_that_is_missing_or_changed_is_a_usage_error(project, released):
    assert "Name it with --soclab-tools" in project.run(released("tool-map")).text
    shutil.copytree(ROOT / "examples/tool-map", project.path, dirs_exist_ok=True)
    with (project.path / "map.yaml").open("a") as file:
        file.write("# edited\n")
    replay = project.run("--soclab-agent=replay:tool-map")
    assert (replay.status, "the tool map is not the one that" in replay.text) == (4, True)


@pytest.mark.parametrize("name", ["journal.ndjson", "evidence/*", "inputs/*", "manifest.json"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"{}\n")])
def test_a_damaged_run_is_refused(project, released, name, damage):
    agent = released("second-guess")
    damage(path := min((project.path / "second-guess").glob(name)))
    replay = project.run(agent, k=ATTACK)
    assert replay.status == 4
    assert path.name in replay.text or "holds no run" in replay.text


def test_a_module_named_replay_is_still_an_agent(project):
    project.write("replay.py", "def triage(task, tools):\n    return {'verdict': 'undetermined'}")
    run = project.run("--soclab-agent=replay:triage", k="BEN-01")
    assert [episode["status"] for episode in run.card["episodes"]] == ["failed"]
