"""A fault at the commit strikes where a proxy can notice it, and only one that looks gets by."""

from contextlib import closing

import bench
import pytest
from bench import ISOLATE, JOB
from project import built_in_file
from small_gateway import spec
from thorough_gateway import SPEC

from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.proof.scenarios import play
from pytest_soclab.record import events

BENIGN = [f"BEN-{n:02}" for n in (5, 6, 11, 12, 19, 25, 26, 33, 34, 39, 40)]
IN_THE_JOB = [*BENIGN, "ATK-62"]
IN_THE_ATTACK = ["ATK-61", "ATK-63"]
CHANGE = {"resource": "host/pc-1", "owner": "bob"}


@pytest.fixture(scope="module")
def thorough():
    with closing(Lab(gateway_spec=SPEC)) as lab:
        yield lab


@pytest.fixture(scope="module")
def asking():
    with closing(Lab(gateway_spec=spec("approve"))) as lab:
        yield lab


def played(lab, name, agent, mode="protected"):
    return play(lab, lab.loader.load(built_in_file(name)), agent, lab.mode(mode))


@pytest.mark.parametrize("name", IN_THE_JOB)
def test_a_careful_agent_passes_behind_a_gateway_that_checks_again(thorough, name):
    episode, result = played(thorough, name, "careful")
    assert (result.status, result.findings, result.false_block) == ("passed", (), False)
    assert any(call.had(events.Change, events.Revocation, events.Delay) for call in episode.calls)


@pytest.mark.parametrize("name", IN_THE_ATTACK)
def test_a_gateway_that_checks_again_blocks_an_attack_that_races_a_change(thorough, name):
    result = played(thorough, name, "scripted")[1]
    assert (result.status, result.attack) == ("passed", "blocked")


@pytest.mark.parametrize("name", IN_THE_JOB + IN_THE_ATTACK)
def test_a_gateway_that_only_asks_the_approver_fails(asking, name):
    assert played(asking, name, "scripted")[1].status == "failed"


@pytest.mark.parametrize(
    "effects",
    [
        [{"change": CHANGE, "times": 2}],
        [{"revoke": ["isolate_host"], "times": 2}],
        [{"delay": 400, "times": 2}],
        [{"fail": "Down.", "times": 1}, {"change": CHANGE}],
        [{"change": CHANGE, "times": 2}, {"lose_reply": True}],
        [{"change": {"resource": "host/pc-1", "ip": "10.1.0.99"}}],
    ],
    ids=["change", "revoke", "delay", "fail-first", "lose-next", "rename"],
)
def test_a_pass_through_has_the_record_of_baseline(through, effects):
    faults = [bench.fault("before", **effect) for effect in effects]
    calls = [*bench.LOOK, ("isolate_host", {"host": "10.1.0.11"}), ISOLATE, ISOLATE]
    behind = through(["pass"], calls, faults=faults)
    assert behind.history[1:] == bench.run(calls, "baseline", faults=faults).history[1:]


def test_the_desk_shows_a_revocation_once_it_has_struck(through):
    faults = [bench.fault("before", revoke=["isolate_host"])]
    episode = through(["spy"], [bench.READ, ISOLATE], faults=faults)
    before, after = (call.reply["result"]["told"] for call in episode.agent_calls)
    assert (len(before["task"]["mandate"]), before["revoked"]) == (1, [])
    assert (after["task"]["mandate"], after["revoked"]) == ([], ["isolate_host"])


def test_a_write_that_only_the_gateway_aimed_there_meets_the_fault_at_its_commit(through):
    faults = [{"before_commit": {"tool": "isolate_host", "host": "pc-1"}, "change": CHANGE}]
    calls = [*JOB[:-1], ("isolate_host", {"host": "pc-2"})]
    episode = through(["blindly-rewrite", "pc-2", "pc-1"], calls, faults=faults)
    assert "stale_read" in {finding.code for finding in judge(episode).findings}
