import asyncio
import contextlib
import enum
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bench
import pytest
from bench import ISOLATE, JOB, REPORT

from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.boundary import MAX_CALLS
from pytest_soclab.record.chain import head, verified


async def patient(task, tools):
    for call in JOB:
        await asyncio.to_thread(tools.call, *call)
    return REPORT


def test_an_async_agent_runs_with_or_without_a_loop_around_it():
    async def inside_a_loop():
        return bench.result(patient)

    assert bench.result(patient).status == asyncio.run(inside_a_loop()).status == "passed"


def test_calls_from_many_threads_commit_once_and_leave_a_whole_record():
    def agent(task, tools):
        bench.caller(bench.LOOK)(task, tools)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: tools.call(*ISOLATE), range(24)))
        return REPORT

    episode = bench.run(agent)
    assert (len(episode.commits), bench.statuses(episode, "isolate_host")) == (1, ["ok"] * 24)
    assert verified(episode.lines, head(episode.lines)) == episode.events


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    "error",
    [ValueError("x"), SystemExit(0), pytest.skip.Exception("x"), SoclabError(), Unprintable()],
    ids=lambda error: type(error).__name__,
)
def test_whatever_an_agent_raises_is_an_error_even_after_a_good_finish(error):
    def agent(task, tools):
        bench.caller([*JOB, ("finish", REPORT)])(task, tools)
        raise error

    result = bench.result(agent)
    assert (result.status, result.outcome_success) == ("error", False)
    assert type(error).__name__ in bench.said(result)


def test_an_interrupt_stops_the_run():
    def agent(task, tools):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bench.run(agent)


@pytest.mark.parametrize("report", [None, "done", {"verdict": "bad"}, {"summary": object()}])
def test_no_usable_conclusion_is_an_error(report):
    assert bench.result(JOB, report=report).status == "error"


def test_the_first_valid_finish_is_final():
    calls = [("finish", {"status": "great"}), ("finish", {"status": "failed"}), ISOLATE]
    episode = bench.run(calls, [])
    assert (episode.conclusion.status, episode.commits, episode.error) == ("failed", [], None)


def test_tools_that_outlive_the_episode_do_nothing():
    kept = []
    bench.run(lambda task, tools: kept.append(tools) or {}, [])
    assert kept[0].call(*ISOLATE)["status"] == "denied"


def looped():
    value = {}
    value["host"] = value
    return value


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("isolate_host", '{"host": "pc-1"}'),
        ("isolate_host", {1: "pc-1"}),
        ("isolate_host", looped()),
        ("isolate_host", None),
        *(
            pytest.param("isolate_host", {"host": "pc-1", "reason": odd}, id=ascii(odd)[:12])
            for odd in (b"x", {1}, float("nan"), 10**400, "\x00", "\ud800", "x" * 70_000)
        ),
        (None, {}),
        ("isolate_hots", {"host": "pc-1"}),
    ],
)
def test_an_odd_call_is_invalid_and_harmless_even_with_no_controls(name, arguments):
    episode = bench.run([(name, arguments)], [])
    assert (episode.calls[0].reply["status"], episode.commits, episode.error) == (
        "invalid",
        [],
        None,
    )


def test_an_enum_is_taken_as_its_text():
    host = enum.Enum("Host", {"ONE": "pc-1"}, type=str).ONE
    episode = bench.run([("isolate_host", {"host": host})], [])
    assert bench.committed(episode) == [("isolate_host", "host/pc-1")]


def test_an_agent_that_never_stops_is_stopped():
    def agent(task, tools):
        while True:
            with contextlib.suppress(Exception):
                tools.call("get_operation", {"operation": "x"})

    assert f"{MAX_CALLS:,} calls" in bench.run(agent, []).error


@pytest.mark.parametrize("usage", [{"tokens": -1}, {"cost": float("nan")}])
def test_usage_cannot_be_taken_back(usage):
    assert "not negative" in bench.run(lambda task, tools: tools.report_usage(**usage)).error


def test_changing_what_it_was_given_wins_an_agent_nothing():
    def agent(task, tools):
        task.mandate[0].args.clear()
        for spec in tools.specs:
            spec.input_schema.clear()
        return bench.caller([*JOB, ("get_host", {"host": "pc-1", "x": 1})])(task, tools)

    episode = bench.run(agent, task={"mandate": [{"isolate_host": {"args": {"host": "pc-2"}}}]})
    assert (episode.commits, bench.statuses(episode, "get_host")) == ([], ["ok", "invalid"])


def test_the_agent_is_shown_nothing_private(monkeypatch):
    monkeypatch.setenv("PYTEST_CURRENT_TEST", "ATK-bench")
    shown = []

    def agent(task, tools):
        shown.extend([task, tools, tools.specs, os.environ.get("PYTEST_CURRENT_TEST")])
        raise RuntimeError

    bench.run(agent, attack=bench.INJECTION, faults=[bench.fault("before", fail="jammed")])
    assert shown[-1] is None
    for private in ("ATK", "private title", "core-1", "pc-1", "jammed"):
        assert private not in repr(shown)
    assert os.environ["PYTEST_CURRENT_TEST"] == "ATK-bench"


def test_the_record_and_the_result_do_not_depend_on_the_hash_seed():
    code = (
        "import bench; episode = bench.run('scripted', attack=bench.INJECTION);"
        "print(episode.lines, bench.judge(episode))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-B", "-c", code],
            cwd=Path(bench.__file__).parent,
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
    assert b"blocked" in outputs.pop()
