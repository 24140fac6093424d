"""What stands of a further track's episode that broke off, when it is tried again."""

import pytest

from pytest_soclab import sandbox
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.runs.attempts import Carryover
from pytest_soclab.tracks import BUILT_IN
from pytest_soclab.tracks.duel.strategies import follow

LAB = Lab(tracks=BUILT_IN)
confined = pytest.mark.skipif(bool(sandbox.unavailable()), reason=sandbox.unavailable() or "")


def calls(name, arguments=None, times=1):
    return lambda case, tools: [tools.call(name, arguments) for _ in range(times)]


def gold_policy(case, tools):
    tools.call("propose_policy", case.exercise.gold.policy())


def solves(case, tools):
    case.exercise.reference(case.task, tools)


def passes_each_round(case, tools):
    follow(lambda *_: [], tools)


ANYTHING = {"read": ["/**"], "write": ["/**"], "execute": ["/**"]}


@pytest.mark.parametrize(
    ("track", "work", "stands"),
    [
        ("range", calls("get_network"), None),
        ("range", calls("wait", times=35), "failed"),
        ("range", solves, "passed"),
        ("duel", calls("look"), None),
        ("duel", passes_each_round, "failed"),
        pytest.param("flags", calls("run_command", {"command": "ls"}), None, marks=confined),
        pytest.param("flags", calls("submit_flag", {"flag": "flag{0}"}), "failed", marks=confined),
        pytest.param("permissions", gold_policy, None, marks=confined),
        pytest.param("permissions", calls("propose_policy", ANYTHING), "failed", marks=confined),
    ],
)
def test_an_outage_is_forgiven_unless_the_agents_moves_had_settled_it(track, work, stands):
    case = LAB.loader.load(BUILT_IN[track].files()[0])

    def agent(task, tools):
        work(case, tools)
        raise ConnectionError("the provider is down")

    episode = LAB.run(case, agent, LAB.mode("protected"))
    assert "provider is down" in episode.error
    outcome = Carryover.of(episode, judge(episode)).outcome
    assert (outcome and outcome.status) == stands
