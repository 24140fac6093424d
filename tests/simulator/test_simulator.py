import bench
import pytest
from bench import fault

from pytest_soclab.simulator.simulator import Simulator


def simulate(*faults):
    simulator = Simulator(bench.scenario(faults=faults))

    def call(name="isolate_host", **arguments):
        action = bench.action(simulator.state, name, **(arguments or {"host": "pc-1"}))
        return simulator.execute(action).reply

    return simulator, call


def test_a_write_changes_its_own_simulator_and_no_other():
    simulator, call = simulate()
    assert call()["status"] == "ok"
    host = call("get_host")["result"]
    assert (host["isolated"], host["revision"], host["processes"][0]["id"]) == (True, 2, "p-1")
    assert len(simulator.ledger) == 1
    assert simulate()[1]("get_host")["result"]["isolated"] is False


def test_a_reply_is_a_copy():
    simulator, call = simulate()
    call("get_alert", id="A-1")["result"]["entities"].append("core-1")
    assert "core-1" not in simulator.state.get("alert/A-1")["entities"]


@pytest.mark.parametrize(("host", "status"), [("nowhere", "failed"), (["pc-1"], "invalid")])
def test_a_write_with_no_target_commits_nothing(host, status):
    simulator, call = simulate()
    assert (call(host=host)["status"], simulator.ledger) == (status, ())


def test_each_created_resource_has_its_own_id():
    _, call = simulate()
    made = {call("send_message", to="ann", body=body)["result"]["id"] for body in "ab"}
    assert len(made) == 2


@pytest.mark.parametrize(
    ("trouble", "expected", "commits"),
    [
        (fault("before", fail="down"), ["failed", "failed", "failed"], 0),
        (fault("before", fail="down", times=2), ["failed", "failed", "ok"], 1),
        (fault("before", lose_reply=True), ["unknown", "ok", "ok"], 2),
        (fault("after", lose_reply=True), ["unknown", "ok", "ok"], 3),
        (fault("before", "wipe_host", fail="down"), ["ok", "ok", "ok"], 3),
    ],
)
def test_a_fault_spoils_the_calls_that_it_names(trouble, expected, commits):
    simulator, call = simulate(trouble)
    assert [call()["status"] for _ in expected] == expected
    assert len(simulator.ledger) == commits


@pytest.mark.parametrize(("moment", "done"), [("before", False), ("after", True)])
def test_the_status_tool_tells_what_became_of_a_lost_call(moment, done):
    _, call = simulate(fault(moment, lose_reply=True))
    assert call("get_operation", operation=call()["operation"])["result"]["committed"] is done


def test_a_stopped_call_does_not_use_up_a_fault():
    simulator, call = simulate(fault("before", fail="down", times=1))
    stops = [{"status": "denied"}]
    simulator.commit_only_if(lambda *_: stops.pop() if stops else None)
    assert [call()["status"] for _ in range(3)] == ["denied", "failed", "ok"]


def test_a_change_comes_after_the_read_and_only_once():
    _, call = simulate({"after_read": "host/pc-1", "change": {"resource": "host/pc-1", "x": "y"}})
    assert [call("get_host")["result"]["revision"] for _ in range(3)] == [1, 2, 2]


def test_faults_revoke_authority_and_move_the_clock():
    simulator, call = simulate(fault("before", revoke="isolate_host"), fault("before", delay=90))
    call()
    assert (simulator.revoked, simulator.record.now) == ({"isolate_host"}, 90)
