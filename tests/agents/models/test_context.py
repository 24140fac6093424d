import json

import bench
import pytest

from pytest_soclab.agents.models.context import ContextWatch
from pytest_soclab.oracles.judge import judge


def alarms(counts, *, written=20, reasoned=False, servers=None):
    """A result of 100 words, in 500 bytes, is added before each turn."""
    watch, found = ContextWatch(), []
    for count, server in zip(counts, servers or "a" * len(counts), strict=True):
        watch.sent("word " * 100)
        found.append(watch.was_cut(server, count, written, reasoned=reasoned))
    return [turn for turn, cut in enumerate(found) if cut]


@pytest.mark.parametrize(
    ("counts", "turns"),
    [
        ([3700, 3900, 3750], [2]),
        ([3700, 3900, 3910], [2]),
        ([4096, 4096], [1]),
        ([3700, 3900, 4100, 4160], []),
        ([0, 0, 0], []),
        ([3000, 3000, 3000], []),
        ([3700, 140, 2500], []),
    ],
    ids=["falls", "stalls", "full", "grows", "no-usage", "made-up", "cache-left-out"],
)
def test_only_a_count_that_must_have_grown_and_did_not_is_a_cut(counts, turns):
    assert alarms(counts) == turns


def test_reasoning_may_fall_out_of_the_context_but_no_more_than_that():
    assert alarms([3000, 4100, 3250], written=1000, reasoned=True) == []
    assert alarms([3000, 4100, 2900], written=1000, reasoned=True) == [2]


def test_a_large_result_that_is_counted_without_the_cached_part_is_no_cut():
    watch = ContextWatch()
    watch.was_cut("a", 3000, 20, reasoned=False)
    watch.sent("word " * 2000)

    assert not watch.was_cut("a", 2100, 20, reasoned=False)


def test_a_router_may_switch_to_a_server_that_counts_fewer():
    assert alarms([3700, 3900, 3300, 3500], servers="aabb") == []


@pytest.mark.parametrize("server", ["ollama", "openai"], indirect=True)
@pytest.mark.parametrize(("room", "status"), [(300, "error"), (30_000, "passed")])
def test_a_model_is_not_scored_once_its_server_has_dropped_the_task(server, room, status):
    def tokens(*parts):
        return len(json.dumps(parts)) // 3

    def reply(*calls):
        """Like Ollama, this drops the oldest messages until the rest fits."""
        first, request = server.requests[0], server.requests[-1]
        system, *rest = request["messages"]
        while rest[1:] and tokens(rest) > tokens(first["messages"][1:]) + room:
            del rest[0]
        read = tokens(request["tools"], system, rest)
        usage = {"prompt_tokens": read, "completion_tokens": 10, "total_tokens": read + 10}
        return server.turn(*calls) | {"usage": usage}

    for call in [*bench.JOB, ("finish", bench.REPORT)]:
        server.sends(lambda call=call: reply(call))

    episode = server.episode()

    assert judge(episode).status == status
    assert ("OLLAMA_CONTEXT_LENGTH" in (episode.error or "")) == (status == "error")
