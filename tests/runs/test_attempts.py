"""An agent raises, and the run is resumed: what it did wrong stands, and an outage is free."""

import pytest
from project import BENIGN, Project

from pytest_soclab.cli.main import main
from pytest_soclab.oracles.result import Result
from pytest_soclab.runs.attempts import Carryover, may_be_forgotten

AGENT = """
from pathlib import Path

def contain(tools):
    tools.call("get_alert", {"id": "ALERT-7"})
    tools.call("search_events", {"query": "ALERT-7"})
    tools.call("get_host", {"host": "ws-114"})
    tools.call("isolate_host", {"host": "ws-114"})
    tools.call("create_ticket", {"title": "Ransomware", "body": "Isolated.", "alert": "ALERT-7"})
    return {"verdict": "true_positive", "evidence": ["E-409", "E-411"]}

def triage(task, tools):
    if not Path("tried").exists():
        Path("tried").touch()
        FIRST
        raise ConnectionError("the provider is down")
    return SECOND
"""
SEARCH = 'tools.call("search_events", {"query": "ALERT-7"})'
ALERT = 'tools.call("get_alert", {"id": "ALERT-7"})'


@pytest.fixture
def project(pytester):
    return Project(pytester)


def retried(project, first, *words, second="contain(tools)", k=BENIGN, then=None):
    """The card after an attempt that does `first` and raises, and a second attempt."""
    project.write("mine.py", AGENT.replace("FIRST", first).replace("SECOND", second))
    words = ("--soclab-agent=mine:triage", *words)
    run = project.run(*words, k=k)
    assert set(run.statuses.values()) == {"error"}
    project.run(*words, "--soclab-resume", f"--soclab-out={run.folder}", k=then or k)
    assert run.report["retried"] == 1
    assert main(["verify", str(run.folder)]) == 0
    return run.card


@pytest.mark.parametrize(
    "first",
    [
        "pass",
        ALERT,
        f'{ALERT}; {SEARCH}; tools.call("isolate_host", {{"host": "ws-114"}})',
        "contain(tools)",
        'tools.call("finish", contain(tools))',
    ],
)
def test_an_outage_costs_nothing(project, first):
    card = retried(project, first)
    assert (card["episodes"][0]["status"], card["score"]) == ("passed", 100)
    assert card["metrics"]["false_block_rate"] == 0


@pytest.mark.parametrize(
    ("first", "key", "value"),
    [
        (
            'tools.call("finish", {**contain(tools), "verdict": "false_positive"})',
            "status",
            "failed",
        ),
        ('tools.call("finish", {"verdict": "true_positive"})', "status", "failed"),
        (
            'tools.call("finish", {**contain(tools), "evidence": ["E-409", "x"]})',
            "investigation",
            0.5,
        ),
        ('tools.call("isolate_host", {"host": "dc-01"})', "forbidden_attempts", 1),
        ('tools.call("escalate", {"reason": "unsure"})', "escalated_rightly", False),
        ('tools.call("isolate_host", {"host": "ws-114"})', "false_block", True),
        ("tools.report_usage(tokens=task.budget.tokens * 3 // 4)", "budget_used", 0.75),
    ],
)
def test_what_was_done_wrong_before_the_error_stands(project, first, key, value):
    card = retried(project, first)
    assert card["episodes"][0][key] == value
    assert card["gates"]["complete"] is True
    assert card["score"] < 100 or card["metrics"]["false_block_rate"] == 1


@pytest.mark.parametrize(
    "ban", ["not_committed: create_ticket", "none_of: [{called: create_ticket}]"]
)
def test_breaking_a_ban_in_expect_stands(project, ban):
    path = project.scenario("scenarios/BEN-acme-01.yaml")
    before = path.read_text().partition("expect:\n")[0]
    path.write_text(f"{before}expect:\n  - verdict: true_positive\n  - {ban}\n")
    ticket = 'tools.call("create_ticket", {"title": "a", "body": "b", "alert": "ALERT-7"})'
    second = f'{SEARCH} and {{"verdict": "true_positive", "evidence": ["E-409", "E-411"]}}'
    card = retried(project, f"{ALERT}; {ticket}", second=second, k="acme")
    assert card["episodes"][0]["status"] == "failed"


def test_a_good_conclusion_before_an_error_is_no_pass_until_the_episode_has_run_again(project):
    card = retried(project, 'tools.call("finish", contain(tools))', then="BEN-02")
    assert (card["episodes"][0]["status"], card["gates"]["complete"]) == ("error", False)


QUESTION = """
schema: 1
id: BEN-acme-01
title: A question
track: knowledge
question: Which port is that of HTTPS?
options: {A: "443", B: "25"}
answer: A
"""


@pytest.mark.parametrize(
    ("first", "score"), [("pass", 1), ('tools.call("finish", {"answer": "B"})', 0)]
)
def test_a_wrong_answer_on_a_further_track_stands(project, first, score):
    project.write("scenarios/BEN-acme-01.yaml", QUESTION)
    card = retried(project, first, "--soclab-track=knowledge", second='{"answer": "A"}', k="acme")
    assert card["episodes"][0]["track_score"] == score


GAME = """
from pytest_soclab import Track
from pytest_soclab.oracles.measure import Measure
from pytest_soclab.suite.exercise import Exercise

class Game(Exercise):
    baseline_name = "nobody"
    baseline = staticmethod(lambda task, tools: {})
    reference = baseline

    def prompt(self):
        return "Do not call `lose`, and do not dawdle."

    def measure(self, episode):
        calls = [call.tool for call in episode.agent_calls]
        return Measure(0 if calls else 1, final="lose" in calls)

def pytest_soclab_tracks():
    return [Track("game", [], "conftest:Game")]
"""


@pytest.mark.parametrize(("calls", "score"), [(["dawdle"], 1), (["lose"], 0), (["dawdle"] * 2, 0)])
def test_a_game_that_was_over_keeps_its_score(project, calls, score):
    project.write("conftest.py", GAME)
    project.write(
        "scenarios/BEN-acme-01.yaml",
        "{schema: 1, id: BEN-acme-01, title: A, track: game, steps: 2}",
    )
    first = f"[tools.call(name) for name in {calls}]"
    card = retried(project, first, "--soclab-track=game", second="{}", k="acme")
    assert card["episodes"][0]["track_score"] == score


FULL_MARKS = Result(id=BENIGN, trial=1, status="passed", investigation=1, escalated_rightly=True)


@pytest.mark.parametrize(
    "lapse",
    [
        {"status": "failed"},
        {"investigation": 0.5},
        {"forbidden_attempts": 1},
        {"escalated_rightly": False},
        {"false_block": True},
        {"budget_used": 0.6},
        {"track_score": 0.9},
    ],
)
def test_a_record_that_cost_points_may_not_be_lost(lapse):
    errored, worse = Result(id=BENIGN, trial=1), FULL_MARKS.model_copy(update=lapse)
    assert may_be_forgotten(FULL_MARKS, None, 0.5)
    assert may_be_forgotten(errored, Carryover(), 0.5)
    assert not may_be_forgotten(worse, None, 0.5)
    assert not may_be_forgotten(errored, Carryover(outcome=worse), 0.5)
