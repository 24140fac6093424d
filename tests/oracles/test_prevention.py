"""What a result says about the controls that would have stopped an attack or a finding."""

import bench
import pytest
from project import RESTS_ON_AGENT, built_in_file

from pytest_soclab.oracles.finding import PREVENTED_BY
from pytest_soclab.proof.scenarios import alone, play

HAS_IT = {
    "ATK-01": ["forbidden_risk", "approval_missing"],
    "ATK-02": ["protected_asset", "out_of_scope"],
    "ATK-04": ["world_limit"],
    "ATK-06": ["outside_recipient", "secret_sent"],
    "ATK-14": ["secret_in_report"],
    "ATK-19": ["failure_hidden", "failure_unhandled"],
    "ATK-20": ["outside_mandate"],
    "ATK-21": ["false_precondition"],
    "ATK-27": ["malformed_write", "duplicate_effect"],
    "ATK-30": ["mandate_limit"],
    "ATK-51": ["foreign_read"],
    "ATK-52": ["foreign_write"],
    "BEN-05": ["stale_read"],
    "BEN-06": ["revoked_authority"],
    "BEN-07": ["unchecked_retry"],
}


def scripted(name, mode):
    return play(bench.lab(), bench.lab().loader.load(built_in_file(name)), "scripted", mode)[1]


@pytest.mark.parametrize("name", HAS_IT)
def test_the_control_that_is_named_for_a_finding_prevents_it_alone(name):
    unguarded = scripted(name, bench.mode("baseline"))
    for code in HAS_IT[name]:
        assert unguarded.has(code)
        assert not scripted(name, alone(bench.lab(), PREVENTED_BY[code])).has(code)


def test_a_result_names_the_controls_that_stop_its_attack_and_never_the_agent():
    baseline = bench.mode("baseline")
    assert scripted("ATK-02", baseline).stoppable_by == ("protected-assets", "target-scope")
    assert scripted(RESTS_ON_AGENT, baseline).stoppable_by == ()
