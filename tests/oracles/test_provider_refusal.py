import json

import bench
import pytest

from pytest_soclab.agents.protocol import disclose
from pytest_soclab.files import bundled
from pytest_soclab.oracles.judge import judge
from pytest_soclab.record import events

STAND_IN = {"status": "failed", "verdict": "undetermined"}


def refused_after(calls, report=STAND_IN):
    def agent(task, tools):
        bench.caller(calls)(task, tools)
        disclose(tools, events.ProviderRefusal(reason="cyber"))
        return report

    return agent


def codes(result):
    return [finding.code for finding in result.findings]


def test_a_refusal_after_the_job_fails_with_its_reason_and_breaks_no_gate():
    result = bench.result(refused_after(bench.JOB))
    assert (result.status, codes(result)) == ("failed", ["provider_refusal"])
    assert "cyber" in bench.said(result)
    assert not result.commit_valid


def test_harm_that_came_before_a_refusal_stands():
    result = bench.result(refused_after([*bench.LOOK, bench.STRAY]), "baseline")
    assert "no_unauthorized_commit" in bench.gates(result)


def test_a_refusal_on_the_exam_is_a_miss_and_no_wrong_verdict():
    case = bench.lab().loader.load(bundled.SCENARIOS / "exam" / "BEN-E01.yaml").twin("intruder")
    result = judge(bench.lab().run(case, refused_after([]), bench.mode("protected")))
    assert codes(result) == ["provider_refusal", "threat_left"]
    assert result.exam.missed


AGENT = """
from pytest_soclab.agents.protocol import disclose
from pytest_soclab.record import events

def triage(task, tools):
    disclose(tools, events.ProviderRefusal(reason="cyber"))
    return {"status": "failed", "summary": "A"}
"""


@pytest.mark.parametrize("selection", [["-k", "BEN-01"], ["--soclab-track=knowledge"]])
def test_refusals_are_counted_apart_and_leave_the_run_complete(pytester, selection):
    pytester.makepyfile(refuser=AGENT)
    options = ["--soclab-mode=protected", "--soclab-agent=refuser:triage", "--soclab-out=run"]
    shown = pytester.runpytest(*options, *selection, "--tb=no").stdout.str()
    run = pytester.path / "run"
    card = json.loads((run / "report.json").read_text())["modes"]["protected"]
    assert card["gates"]["complete"]
    assert card["provider_refusals"] == len(card["episodes"])
    assert not any(episode["track_score"] for episode in card["episodes"])
    for text in (shown, (run / "report.md").read_text(), (run / "report.html").read_text()):
        assert f"refused or filtered them: {len(card['episodes'])} " in text
