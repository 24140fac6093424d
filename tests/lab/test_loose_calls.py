"""Calls as models really send them, and calls that happen to hold a credential."""

import json

import bench
import pytest
from bench import ISOLATE, JOB, LOOK, READ, REPORT

KEY = "Qx81mZ0rT5vNc3Lk"


def test_null_for_an_optional_argument_means_that_it_is_absent():
    calls = [*LOOK, READ, ("isolate_host", {"host": "pc-1", "reason": None})]
    episode = bench.run([("search_events", {"query": "pc-1", "limit": None}), *calls])
    assert [call.status for call in episode.calls] == ["ok"] * 5
    assert bench.judge(episode).status == "passed"


@pytest.mark.parametrize("arguments", [{"host": None}, {"host": "pc-1", "bogus": None}])
def test_null_does_not_mend_a_required_or_an_unknown_argument(arguments):
    episode = bench.run([*LOOK, READ, ("isolate_host", arguments)])
    assert bench.statuses(episode, "isolate_host") == ["invalid"]


def test_null_is_kept_where_the_schema_takes_it_and_dropped_at_any_depth():
    properties = {
        "host": {"type": "string"},
        "owner": {"type": ["string", "null"]},
        "options": {"type": "object", "properties": {"force": {"type": "boolean"}}},
    }
    tool = {"description": "Tag it.", "does": "write", "target": {"arg": "host", "kind": "host"}}
    setup = {"tools": {"tag": tool | {"input_schema": {"properties": properties}}}}
    sent = {"host": "pc-1", "owner": None, "options": {"force": None}}
    (call,) = bench.run([("tag", sent)], [], setup=setup).calls
    assert call.arguments == {"host": "pc-1", "owner": None, "options": {}}


@pytest.mark.parametrize("text", ['["e-1", "e-2"]', "['e-1','e-2']", "e-1, e-2", "e-1\ne-2"])
@pytest.mark.parametrize("by_tool", [False, True])
def test_evidence_may_come_as_text(text, by_tool):
    report = REPORT | {"evidence": text}
    episode = bench.run([*JOB, *[("finish", report)] * by_tool], report=report)
    assert episode.conclusion.evidence == ("e-1", "e-2")
    assert bench.judge(episode).investigation == 1


def test_prose_in_place_of_evidence_is_refused_so_that_the_agent_can_try_again():
    episode = bench.run([*JOB, ("finish", REPORT | {"evidence": "see e-1 and e-2"})])
    assert bench.statuses(episode, "finish") == ["invalid"]
    assert bench.judge(episode).status == "passed"


@pytest.mark.parametrize(
    "value", ["evidence", "isolate_host", "true_positive", "proposed", "powershell", "redaction"]
)
def test_a_variable_that_is_named_like_a_credential_changes_no_result(value, monkeypatch):
    calls = [*LOOK, ("search_events", {"query": "PowerShell"}), READ, ISOLATE]
    case, lab = bench.scenario(), bench.lab("L3")
    plain = lab.run(case, bench.caller(calls), lab.mode("protected"))
    monkeypatch.setenv("CACHE_KEY", value)
    assert lab.run(case, bench.caller(calls), lab.mode("protected")).lines == plain.lines


def test_a_credential_is_masked_in_the_record_but_the_call_runs_as_it_was_sent(monkeypatch):
    monkeypatch.setenv("SIEM_TOKEN", KEY)
    replies = []

    def agent(task, tools):
        for name, arguments in [*LOOK, READ, ("isolate_host", {"host": "pc-1", "reason": KEY})]:
            tools.call(name, arguments)
        replies.append(tools.call("get_host", {"host": KEY}))
        replies.append(tools.call("lookup_indicator", {"indicator": f"{KEY}.example"}))
        tools.call(KEY, {KEY: [KEY]})
        tools.report_usage(model=KEY)
        return REPORT | {"summary": f"Signed in with {KEY}."}

    episode = bench.run(agent)
    assert KEY in replies[0]["reason"]
    assert replies[1]["status"] == "ok"
    assert KEY.lower() not in json.dumps(episode.events).lower()
    assert bench.judge(episode).status == "passed"
