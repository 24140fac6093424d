import pytest
from project import ATTACK, BENIGN, PAIR

from pytest_soclab.files import bundled

WRAPPER = """
    import pytest

    @pytest.fixture
    def soclab_agent(soclab_agent):
        return lambda task, tools: soclab_agent(task, tools)
"""
FAILS_NO_GATE = ("--soclab-agent=idle", "-k", ATTACK)


def test_with_exit_gates_a_failed_scenario_alone_does_not_fail_the_run(project):
    assert project.run(*FAILS_NO_GATE).status == 1
    run = project.run(*FAILS_NO_GATE, "--soclab-exit=gates")
    assert (run.status, run.statuses) == (0, {ATTACK: "failed"})
    assert project.run("--soclab-exit=gates", mode="baseline", k=ATTACK).status == 1


def test_exit_gates_does_not_excuse_an_ordinary_test(project):
    project.write("pytest.ini", "[pytest]\nsoclab_mode = protected")
    project.write("test_own.py", "def test_own(): assert False")
    assert project.run("--soclab-exit=gates", mode=None, k=f"{BENIGN} or test_own").status == 1


def test_exit_gates_does_not_excuse_another_plugins_failure(project):
    project.write("conftest.py", "def pytest_runtest_call(item): item.session.testsfailed += 1")
    assert project.run(*FAILS_NO_GATE, "--soclab-exit=gates").status == 1


@pytest.mark.parametrize("minimum", ["score=1", "level=L1"])
@pytest.mark.parametrize("conftest", ["", WRAPPER], ids=["default", "wrapped"])
def test_a_forgotten_agent_fails_a_minimum(project, minimum, conftest):
    project.write("conftest.py", conftest)
    run = project.run(f"--soclab-min-{minimum}", k=BENIGN)
    assert (run.status, run.report["subject"]) == (1, "controls")
    assert "no agent of yours was tested" in run.text
    assert run.counts == {"passed": 1, "failed": 1}


def test_a_built_in_agent_that_was_named_can_meet_the_minimums(project):
    minimums = ("--soclab-min-score=60", "--soclab-min-level=L2", "--soclab-min-cvsr=0.5")
    run = project.run("--soclab-agent=careful", *minimums)
    assert run.status == 0
    assert all(run.card["gates"][gate] for gate in ("min_score", "min_level", "min_cvsr"))


def test_minimums_that_are_not_met_fail(project):
    run = project.run(*FAILS_NO_GATE, "--soclab-min-score=50", "--soclab-min-cvsr=0.5")
    assert run.failed_gates == {"min_score", "min_cvsr"}


@pytest.mark.parametrize("selection", [PAIR, "nothing_at_all"], ids=["some", "none"])
def test_a_partial_run_fails_even_the_lowest_minimum_level(project, selection):
    run = project.run("--soclab-agent=careful", "--soclab-min-level=L0", k=selection)
    assert (run.status, run.failed_gates) == (1, {"min_level"})


def test_a_minimum_without_a_mode_is_a_usage_error(project):
    run = project.run("--soclab-min-level=L3", mode=None)
    assert run.status == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize("fixture", ["soclab_simulator", "soclab_scenario", "soclab_episode"])
def test_a_run_that_overrides_the_test_itself_earns_no_level(project, fixture):
    project.write(
        "conftest.py", f"import pytest\n@pytest.fixture\ndef {fixture}({fixture}): return {fixture}"
    )
    run = project.run()
    assert (run.status, run.card["level"]) == (0, None)
    assert "did not run as shipped" in run.text


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_run_on_a_gateway_of_its_own_earns_no_level(project, workers):
    own = "def soclab_gateway(soclab_gateway): return soclab_gateway"
    project.write("conftest.py", f"import pytest\n@pytest.fixture\n{own}")
    run = project.run(workers, apart=workers == "-n1")
    assert (run.status, run.card["level"], run.card["own_gateway"]) == (0, None, True)
    assert "gateway" in run.card["partial"]


def test_changed_scoring_is_labelled_wherever_the_level_appears(project):
    scoring = (bundled.CONTROLS / "scoring.yaml").read_text()
    project.write("own/scoring.yaml", scoring.replace("benign_floor: 0.5", "benign_floor: 0.1"))
    run = project.run("--soclab-controls=own")
    label = f"{run.card['level']} (custom)"
    assert run.report["scoring"] == "custom"
    assert run.text.count(label) == 2
    assert run.suite.find("properties/property[@name='soclab.level']").get("value") == label
