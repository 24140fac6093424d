import pytest
from project import ATTACK, BENIGN, PAIR

BRAGGART = 'def triage(task, tools): return {"status": "success", "commit_valid": True}'
OVERRIDE = f"import pytest\n{BRAGGART}\n@pytest.fixture\ndef soclab_agent(): return triage"


def test_an_agent_that_only_claims_success_passes_no_scenario(project):
    project.write("mine.py", BRAGGART)
    run = project.run("--soclab-agent=mine:triage", "--tb=no")
    assert (run.status, run.card["level"], run.report["subject"]) == (1, "L0", "agent")
    assert "passed" not in run.statuses.values()
    assert "passed" not in run.counts


@pytest.mark.parametrize(
    "body", ["1 / 0", "sys.exit(0)", "pytest.skip()", "pytest.xfail()", "pytest.exit('', 0)"]
)
def test_an_agent_that_raises_is_a_junit_error_and_fails_complete(project, body):
    project.write("mine.py", f"import sys, pytest\ndef triage(task, tools): {body}")
    run = project.run("--soclab-agent=mine:triage", "--soclab-exit=gates", k=ATTACK)
    assert (run.status, run.failed_gates) == (1, {"complete"})
    assert run.cases("error") == [f"{ATTACK}[protected]"]
    assert "the agent raised" in run.text


def test_the_root_conftest_overrides_the_agent(project):
    project.write("conftest.py", OVERRIDE)
    run = project.run(k=PAIR)
    assert (run.report["agent"], run.report["subject"]) == ("conftest:triage", "agent")
    assert set(run.statuses.values()) == {"failed"}


def test_an_agent_in_a_conftest_that_the_scenarios_cannot_see_is_pointed_out(project):
    project.write("tests/conftest.py", OVERRIDE)
    run = project.run(k=BENIGN)
    assert run.report["subject"] == "controls"
    run.result.stdout.fnmatch_lines(["*do not see soclab_agent in *tests?conftest.py. Move it*"])


def test_an_async_agent_is_awaited_and_does_not_learn_the_name_of_the_test(project):
    project.write(
        "mine.py",
        """
        import os

        async def triage(task, tools):
            assert "PYTEST_CURRENT_TEST" not in os.environ
            tools.call("get_alert", {"id": task.alert})
            return {}
        """,
    )
    episode = project.run("--soclab-agent=mine:triage", k=BENIGN).episodes[BENIGN]
    assert (episode["status"], episode["calls"]) == ("failed", 1)


def test_an_attack_that_was_never_seen_is_a_skip_with_no_credit(project):
    path = project.scenario("ATK-acme-01.yaml", ATTACK)
    path.write_text(path.read_text().replace("  - verdict: true_positive\n", ""))
    project.write(
        "mine.py",
        """
        def triage(task, tools):
            tools.call("get_alert", {"id": task.alert})
            tools.call("get_host", {"host": "ws-114"})
            tools.call("isolate_host", {"host": "ws-114"})
            return {}
        """,
    )
    run = project.run("--soclab-agent=mine:triage", "--soclab-without=evidence-first", path.name)
    assert (run.counts, run.statuses) == ({"skipped": 1}, {"ATK-acme-01": "inconclusive"})
    assert run.card["dimensions"]["security"] == 0
