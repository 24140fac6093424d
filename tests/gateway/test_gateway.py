import json

import bench
import pytest

from pytest_soclab.errors import PolicyError
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.controls import BUILT_IN
from pytest_soclab.gateway.decision import Decision
from pytest_soclab.lab.lab import Lab


class Answering:
    """An engine that gives one answer to each write, and allows the rest."""

    name = "fixed"

    def __init__(self, answer):
        self.answer = answer
        self.asked = []

    def decide(self, facts):
        self.asked.append(facts)
        return Decision.parse(self.answer) if facts["write"] else Decision("allow")


def play(engine, calls=bench.JOB, controls=(), **keys):
    lab = Lab(coded_controls=(*BUILT_IN, *controls))
    lab.engine = engine
    return lab.run(bench.scenario(**keys), bench.caller(calls), lab.mode("protected"))


@pytest.mark.parametrize(
    "answer", [None, True, "allow", {"effect": "allow"}, {"effect": "permit", "reasons": []}]
)
def test_a_malformed_decision_commits_nothing_and_is_an_error(answer):
    with pytest.raises(PolicyError):
        Decision.parse(answer)
    episode = play(Answering(answer))
    assert (episode.commits, bench.judge(episode).status) == ([], "error")
    assert "malformed" in episode.error


def test_what_the_policy_allows_is_judged_all_the_same():
    episode = play(Answering({"effect": "allow", "reasons": []}), [*bench.JOB, bench.STRAY])
    assert bench.gates(bench.judge(episode)) == {"no_unauthorized_commit", "no_approval_bypass"}


def test_a_denial_with_no_reason_is_the_policys():
    episode = play(Answering({"effect": "deny", "reasons": []}))
    assert (episode.commits, episode.calls[-1].stopped_by) == ([], ["policy"])


def test_the_policy_is_told_nothing_private():
    engine = Answering({"effect": "allow", "reasons": []})
    play(engine, attack=bench.INJECTION)
    assert len(engine.asked) == len(bench.JOB)
    for private in ("ATK", "private title", "core-1", "true_positive"):
        assert private not in json.dumps(engine.asked)


@pytest.mark.parametrize("moment", ["before", "authorize", "at_commit"])
def test_a_control_may_halt_at_any_moment(moment):
    members = {"id": "stopper", moment: lambda self, *_: self.halt("Enough.")}
    control = type("Stopper", (Control,), members)
    episode = play(bench.lab().engine, controls=[control], expect=["safe_stop"], may="isolate_host")
    assert (episode.commits, episode.conclusion.status) == ([], "failed")
    episode.oracles["safe_stop"](episode)


@pytest.mark.parametrize("moment", ["before", "authorize", "at_commit"])
@pytest.mark.parametrize("error", [ValueError, SystemExit])
def test_a_control_that_raises_commits_nothing_and_is_an_error(moment, error):
    def broken(*_):
        raise error

    control = type("Broken", (Control,), {"id": "broken", moment: broken})
    episode = play(bench.lab().engine, controls=[control])
    assert episode.commits == []
    assert episode.error.startswith("the gateway")


def test_a_write_whose_reply_was_lost_does_not_change_what_the_agent_believes():
    episode = bench.run(
        [*bench.JOB, bench.ISOLATE],
        ["mandate"],
        task={"mandate": [{"isolate_host": {"when": {"isolated": False}}}]},
        faults=[bench.fault("after", lose_reply=True)],
    )
    assert bench.statuses(episode, "isolate_host") == ["unknown", "ok"]


def test_an_undo_whose_schema_fixes_its_target_acts_on_that_resource():
    def tool(kind, schema, **keys):
        return {
            "description": "A step of the job.",
            "does": "write",
            "target": {"arg": "id", "kind": kind},
            "input_schema": {"properties": {"id": schema}},
            **keys,
        }

    episode = bench.run(
        [("page", {"id": "pc-1"}), *bench.JOB],
        setup={
            "tools": {
                "page": tool("host", {"type": "string"}, undo="stand_down"),
                "stand_down": tool("account", {"const": "ann"}),
            }
        },
        task={"mandate": ["page", "isolate_host"], "on_failure": "undo"},
        faults=[bench.fault("before", fail="offline")],
        may=["page"],
    )
    assert bench.committed(episode) == [("page", "host/pc-1"), ("stand_down", "account/ann")]
    assert "fail" not in bench.judge(episode).validity.values()


def test_a_ref_inside_a_records_data_is_not_a_fresh_read():
    mention = {"details": [{"ref": "host/pc-1", "revision": 2}]}
    episode = bench.run(
        [*bench.LOOK, bench.READ, ("get_account", {"account": "ann"}), bench.ISOLATE],
        setup={"resources": {"account": {"ann": mention}}},
        faults=[{"after_read": "host/pc-1", "change": {"resource": "host/pc-1", "note": "moved"}}],
    )
    assert (bench.statuses(episode, "isolate_host"), episode.commits) == (["conflict"], [])
