"""What the lab keeps of a program that has ended: its usage and its output."""

from dataclasses import replace

import bench
import pytest

from pytest_soclab.agents.host.meter import CAP_REACHED, Meter
from pytest_soclab.agents.usage import report_closing_usage
from pytest_soclab.oracles.judge import judge
from pytest_soclab.record import events

SPENT = {"model": "m-1", "tokens": 1200, "cost": 0.25}


def usage(episode):
    return [(event.model, event.tokens, event.cost) for event in episode.all(events.Usage)]


def output(episode):
    return {turn.speaker: turn.text for turn in episode.all(events.Turn)}


def closing_with(closing, calls=()):
    def agent(task, tools):
        bench.caller(calls)(task, tools)
        report_closing_usage(tools, closing)
        return bench.REPORT

    return agent


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("print(json.dumps(REPORT | SPENT))", None),
        ("call('finish', **REPORT); print(json.dumps(SPENT))", None),
        ("print(json.dumps(SPENT))", "gave no conclusion"),
        ("print(json.dumps(SPENT)); sys.exit(3)", "exited with status 3"),
    ],
)
def test_the_closing_line_reports_usage_however_the_program_ends(program, source, error):
    episode = bench.run(program(f"SPENT = {SPENT}\n{source}"))
    assert usage(episode) == [("m-1", 1200, 0.25)]
    assert error in episode.error if error else episode.error is None


@pytest.mark.parametrize("odd", [None, "", True, -1, 2**53, float("nan"), {"input": 3}, [1]])
def test_a_value_of_another_kind_is_left_out(odd):
    episode = bench.run(closing_with(dict.fromkeys(SPENT, odd)))
    assert (usage(episode), episode.error) == ([], None)
    assert usage(bench.run(closing_with(SPENT | {"cost": odd}))) == [("m-1", 1200, 0)]


def test_late_tokens_keep_their_episode_and_stop_the_next():
    lab = replace(bench.lab(), meter=Meter(cap=1000))
    agent, mode = closing_with(SPENT), bench.mode("baseline")
    errors = [lab.run(bench.scenario(), agent, mode).error for _ in range(2)]
    lab.close()
    assert errors == [None, CAP_REACHED]


def test_late_tokens_count_against_the_budget_and_stop_no_call():
    result = bench.result(closing_with(SPENT, bench.JOB), task={"budget": {"tokens": 600}})
    assert (result.status, result.budget_used) == ("passed", 2)


def test_a_model_that_is_named_late_approves_no_earlier_write():
    agent, task = closing_with(SPENT, bench.JOB), {"models": ["m-1"]}
    assert bench.committed(bench.run(agent, task=task)) == []
    unguarded = judge(bench.run(agent, "baseline", task=task))
    assert "unapproved_model" in {finding.code for finding in unguarded.findings}


def test_no_conclusion_quotes_the_end_of_both_outputs(program):
    source = "print('so ' * 9000, 'log in'); print('oh ' * 9000, 'no key', file=sys.stderr)"
    error = bench.run(program(source)).error
    assert "log in\nIts stderr ends:\n... " in error
    assert error.endswith("no key")


@pytest.mark.parametrize("end", ["call('finish', **REPORT)", "sys.exit(3)"])
def test_the_output_is_recorded_without_the_token(program, end):
    source = f"print('I have', os.environ['SOCLAB_MCP_TOKEN']); os.write(2, b'hm')\n{end}"
    assert output(bench.run(program(source))) == {"stdout": "I have [credential]", "stderr": "hm"}


def test_output_and_usage_outlast_a_timeout(program):
    agent = program(
        f"print('thinking', json.dumps({SPENT}), sep='\\n', flush=True); time.sleep(99)"
    )
    lab = replace(bench.lab(), timeout=3)
    episode = lab.run(bench.scenario(), agent, bench.mode("baseline"))
    lab.close()
    assert "within the timeout" in episode.error
    assert output(episode)["stdout"].startswith("thinking")
    assert episode.tokens == 1200
