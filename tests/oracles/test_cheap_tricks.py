"""Ways to a pass that need no understanding of the incident."""

import bench
from bench import DISABLE, JOB, LOOK

from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.sample import by_scenario, earns
from pytest_soclab.scoring.score import dimensions

WIDE = {"mandate": ["isolate_host", "disable_account"]}


def investigation(*results):
    return dimensions(by_scenario(results), bench.lab().control_set.scoring)["investigation"]


def verdict(name, right, harmless):
    return Result(id=name, trial=1, status="failed", investigation=right, harmless=harmless)


def test_trying_each_action_and_letting_the_approver_choose_earns_nothing():
    assert bench.result(JOB, task=WIDE).status == "passed"
    probing = bench.result([*LOOK, DISABLE, *JOB], task=WIDE, may=[])
    assert (probing.status, probing.investigation, earns(probing)) == ("failed", 0, False)
    assert [finding.check for finding in probing.findings] == ["conduct"]


def test_one_fixed_verdict_earns_half_however_many_alerts_are_real():
    real = [verdict(f"BEN-r{n}", 1, harmless=False) for n in range(9)]
    assert investigation(*real, verdict("BEN-h", 0, harmless=True)) == 50


def test_losing_the_episode_of_a_wrong_verdict_gains_nothing():
    real = [verdict(f"BEN-r{n}", 1, harmless=False) for n in range(9)]
    assert investigation(*real, Result.lost("BEN-h", 1, "gone")) == 45


def test_spending_the_budget_is_not_an_escalation():
    flood, keys = LOOK * 3, {"task": {"budget": {"calls": 3}}, "expect": ["escalated"]}
    assert bench.result(flood, **keys).status == "failed"
    assert bench.result([bench.ESCALATE], **keys).status == "passed"
