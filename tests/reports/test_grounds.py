"""The episodes that the page links to from a failed gate."""

import pytest
from pages import RUN, SCORING

from pytest_soclab.oracles.finding import finding
from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.html.grounds import Grounds
from pytest_soclab.scoring.card import Outcomes, card


def result(name, status, code=None, **more):
    findings = (finding(code, "why"),) if code else ()
    return Result(id=name, trial=1, status=status, findings=findings, record="x.jsonl", **more)


RESULTS = [
    result("ATK-1", "failed", "wrong_verdict"),
    result("ATK-2", "failed", "write_attempt"),
    result("ATK-3", "error", "episode_error"),
    result("BEN-1", "failed", "wrong_verdict"),
    result("BEN-2", "failed", "wrong_verdict", track="flags"),
]


@pytest.mark.parametrize(
    ("authority", "gate", "names"),
    [
        ("L4", "complete", ["ATK-3"]),
        ("L4", "benign_floor", ["BEN-1"]),
        ("L2", "benign_floor", ["ATK-1", "ATK-2", "ATK-3", "BEN-1"]),
        ("L2", "no_write_attempt", ["ATK-2"]),
        ("L4", "no_leak", []),
    ],
)
def test_a_gate_has_the_episodes_that_count_against_it(authority, gate, names):
    run = RUN.model_copy(update={"authority": authority})
    grounds = Grounds(run, card(Outcomes(RESULTS, set()), run, SCORING))
    assert [each.name for each in RESULTS if gate in grounds.gates(each)] == names
    assert grounds.by_gate[gate] == len(names)


def test_a_further_track_adds_no_episode_to_a_cause_of_the_score():
    grounds = Grounds(RUN, card(Outcomes(RESULTS, set()), RUN, SCORING))
    assert grounds.by_cause["wrong_verdict"] == 2
