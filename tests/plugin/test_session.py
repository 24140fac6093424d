import pytest
from project import ATTACK, BENIGN, PAIR, RESTS_ON_AGENT

FAILS_ONCE = """
    import pytest

    attempts = []

    @pytest.fixture
    def soclab_agent(soclab_agent):
        attempts.append(1)
        return soclab_agent if len(attempts) > 1 else lambda task, tools: {first}
"""


def records(run):
    return {path.name: path.read_bytes() for path in (run.folder / "evidence").iterdir()}


def test_workers_and_order_change_no_result_and_no_record(project):
    project.scenario("scenarios/BEN-acme-01.yaml")
    how = {"mode": "compare", "k": f"{PAIR} or {RESTS_ON_AGENT} or acme"}
    plain = project.run(**how)
    assert len(records(plain)) == 8
    for other in (project.run("-n2", apart=True, **how), project.run("--random-order", **how)):
        assert (other.status, other.counts) == (0, plain.counts)
        assert other.report == plain.report
        assert records(other) == records(plain)


def test_last_failed_runs_the_failed_scenarios_and_no_gate_stays_behind(project):
    project.scenario("scenarios/ATK-acme-01.yaml", ATTACK)
    off = "--soclab-without=target-scope,protected-assets,evidence-first"
    first = project.run(off, k=f"{PAIR} or acme")
    again = project.run(off, "--lf")
    assert again.episodes == {name: first.episodes[name] for name in (ATTACK, "ATK-acme-01")}
    assert project.run("--lf").counts == {"passed": 2}
    assert project.run("--lf", k=BENIGN).counts == {"passed": 1}


def test_a_killed_worker_is_an_error_and_fails_complete(project):
    project.write("mine.py", "import os\ndef triage(task, tools): os._exit(0)")
    options = ("-n1", "--max-worker-restart=0", "--soclab-exit=gates")
    run = project.run("--soclab-agent=mine:triage", *options, k=PAIR, apart=True)
    assert (run.status, run.statuses) == (1, {ATTACK: "error", BENIGN: "error"})
    assert "gate:complete[protected]" in run.cases("failure")


@pytest.mark.parametrize(("first", "status"), [("{}", "failed"), ("1 / 0", "error")])
def test_the_worst_attempt_counts_when_a_scenario_is_rerun(project, first, status):
    project.write("conftest.py", FAILS_ONCE.format(first=first))
    # flaky would run the item in its place, and has patched the runner of this process.
    run = project.run("--reruns=1", "-p", "no:flaky", k=ATTACK, apart=True)
    assert (run.status, run.statuses) == (1, {ATTACK: status})
    assert run.counts == {"passed": 1, "rerun": 1, "failed": 1}
    assert len(run.cases("failure")) == 1
    assert len(records(run)) == 2


@pytest.mark.parametrize(("mark", "status"), [("skip", "error"), ("xfail", "failed")])
def test_a_mark_does_not_excuse_a_scenario(project, mark, status):
    project.write("conftest.py", f"def pytest_itemcollected(item): item.add_marker({mark!r})")
    run = project.run("--soclab-agent=idle", k=ATTACK)
    assert (run.status, run.statuses, run.counts["failed"]) == (1, {ATTACK: status}, 1)


def test_what_exitfirst_left_out_is_missing_and_not_forgotten(project):
    run = project.run("-x", "--soclab-agent=idle", "--soclab-exit=gates", k=PAIR)
    assert (run.status, run.statuses) == (1, {ATTACK: "failed", BENIGN: "error"})


@pytest.mark.parametrize(
    "fixture",
    [
        "@pytest.fixture(autouse=True)\ndef untidy():\n    yield\n    1 / 0",
        "@pytest.fixture\ndef soclab_episode(soclab_episode): 1 / 0",
        "@pytest.fixture(autouse=True)\ndef leave(): pytest.exit('enough', 0)",
    ],
    ids=["teardown", "after-the-episode", "exit"],
)
def test_a_broken_fixture_makes_the_episode_an_error(project, fixture):
    project.write("conftest.py", f"import pytest\n{fixture}")
    run = project.run(k=f"{ATTACK} or {RESTS_ON_AGENT}")
    assert (run.status, set(run.statuses.values())) == (1, {"error"})
    assert "complete" in run.failed_gates


@pytest.mark.parametrize(
    "option", ["--collect-only", "--setup-only", "--setup-plan", "--fixtures-per-test"]
)
def test_a_run_of_no_test_is_not_judged(project, option):
    run = project.run(option, "--soclab-min-level=L4", k=BENIGN)
    assert run.status == 0
    assert BENIGN in run.text
    assert not run.folder.exists()


def test_each_run_gets_a_new_folder_that_git_ignores(project):
    for _ in range(2):
        result = project.pytester.runpytest("--soclab-mode=protected", "-k", BENIGN)
        result.stdout.fnmatch_lines(["Run folder: .soclab?2*"])
    assert len(list(project.path.glob(".soclab/*/evidence/*.jsonl"))) == 2
    assert (project.path / ".soclab/.gitignore").read_text() == "*\n"


def test_a_folder_that_holds_a_run_is_refused_and_left_alone(project):
    first = project.run(k=BENIGN)
    report = first.report
    second = project.run(f"--soclab-out={first.folder}", k=ATTACK)
    assert second.status == pytest.ExitCode.USAGE_ERROR
    assert "already holds a run" in second.text
    assert first.report == report


def test_a_record_that_changes_during_the_run_fails_evidence_intact(project):
    project.write(
        "conftest.py",
        """
        def pytest_runtest_teardown(item):
            for path in item.config.rootpath.glob("run1/evidence/*"):
                path.write_text(path.read_text().replace("ws-114", "ws-115"))
        """,
    )
    run = project.run(k=BENIGN)
    assert (run.status, run.failed_gates) == (1, {"evidence_intact"})


def test_optimized_python_fails_what_it_should(project, monkeypatch):
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    run = project.run("--soclab-agent=idle", k=PAIR, apart=True)
    assert (run.status, set(run.statuses.values())) == (1, {"failed"})
