import json

import bench
import pytest

from pytest_soclab.agents.models.loop import REMINDER, SYSTEM_PROMPT
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.oracles.judge import judge

pytestmark = pytest.mark.parametrize("server", ["anthropic"], indirect=True)


def test_tools_are_offered_with_their_schemas(server):
    server.works().episode()

    offered = {tool["name"]: tool for tool in server.requests[0]["tools"]}
    assert offered["isolate_host"]["input_schema"]["required"] == ["host"]
    assert "finish" in offered


def test_parallel_results_share_one_message_and_blank_text_is_not_sent_back(server):
    server.works().episode()

    _, said, answered = server.requests[1]["messages"]
    assert [block["type"] for block in said["content"]] == ["tool_use"] * 4
    assert [block["type"] for block in answered["content"]] == ["tool_result"] * 4


def test_only_the_prompt_and_the_newest_message_are_marked_for_the_cache(server):
    server.says(bench.READ).works().episode()

    last = server.requests[-1]
    assert "cache_control" in last["system"][0]
    assert "cache_control" in last["messages"][-1]["content"][-1]
    assert json.dumps(last).count("cache_control") == 2


def test_input_that_cannot_be_sent_back_is_an_invalid_call_and_no_error(server):
    call = {"type": "tool_use", "id": "a", "name": "get_host", "input": {"host": float("nan")}}

    episode = server.sends({"content": [call], "stop_reason": "tool_use"}).works().episode()

    assert (episode.error, episode.calls[0].reply["status"]) == (None, "invalid")


def test_thinking_goes_back_as_it_came(server):
    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": "s"},
        {"type": "tool_use", "id": "a", "name": "get_host", "input": {"host": "pc-1"}},
    ]

    server.sends({"content": content, "stop_reason": "tool_use"}).works().episode()

    assert server.requests[1]["messages"][1]["content"] == content


@pytest.mark.parametrize(
    ("stop", "words"),
    [
        ("max_tokens", "--soclab-model-option=max_tokens"),
        ("model_context_window_exceeded", "context window is full"),
        ("something_new", "something_new"),
    ],
)
def test_a_reply_that_was_cut_short_is_an_error_and_is_not_acted_on(server, stop, words):
    episode = server.says(*bench.JOB, stop=stop).episode()

    assert words in episode.error
    assert not episode.agent_calls


def test_calls_that_vanish_in_the_server_are_an_error(server):
    assert "sent none" in server.says(text="Calling.", stop="tool_use").episode().error


@pytest.mark.parametrize("url", [True, False])
def test_a_bearer_token_serves_in_place_of_a_key(server, monkeypatch, url):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "token-of-a-gateway")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.address if url else "")

    episode = server.sends({"error": {"message": "not token-of-a-gateway"}}, 401).episode()

    assert server.heads[0][1]["Authorization"] == "Bearer token-of-a-gateway"
    assert "X-Api-Key" not in server.heads[0][1]
    assert "Check ANTHROPIC_AUTH_TOKEN" in episode.error
    assert "token-of-a-gateway" not in episode.error


def test_an_empty_end_of_turn_after_results_gets_the_reminder(server):
    server.says(*bench.JOB).sends(server.turn() | {"content": []}).says(("finish", bench.REPORT))

    assert judge(server.episode()).status == "passed"
    assert REMINDER in json.dumps(server.requests[2]["messages"][-1])
    assert all(message["content"] for message in server.requests[2]["messages"])


def test_the_limit_on_output_leaves_room_for_thinking(server):
    thinking = {"type": "enabled", "budget_tokens": 16_000}

    server.works().episode(AgentOptions(model_options={"anthropic_thinking": thinking}))

    assert server.requests[0]["thinking"] == thinking
    assert server.requests[0]["max_tokens"] > 20_000


def test_behind_a_base_url_a_known_model_is_not_streamed(server):
    server.spec = "anthropic:claude-sonnet-4-6"

    assert judge(server.works().episode()).status == "passed"
    assert not server.requests[0].get("stream")


def test_a_known_model_may_write_its_most_and_is_streamed(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")  # The fixture still sends each request to the server.
    server.spec = "anthropic:claude-sonnet-4-6"
    call = {"type": "tool_use", "id": "a", "name": "finish", "input": {}}
    written = {"type": "input_json_delta", "partial_json": json.dumps(bench.REPORT)}
    stream = {
        "message_start": {"message": server.turn() | {"content": [], "stop_reason": None}},
        "content_block_start": {"index": 0, "content_block": call},
        "content_block_delta": {"index": 0, "delta": written},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 10}},
        "message_stop": {},
    }
    body = "".join(
        f"event: {k}\ndata: {json.dumps(v | {'type': k})}\n\n" for k, v in stream.items()
    )

    episode = server.sends(body, headers={"Content-Type": "text/event-stream"}).episode()

    assert (episode.error, episode.conclusion.verdict, episode.tokens) == (
        None,
        "true_positive",
        110,
    )
    assert server.requests[0]["max_tokens"] >= 64_000
    assert [block["text"] for block in server.requests[0]["system"]] == [SYSTEM_PROMPT]


def test_a_block_with_null_for_its_text_is_left_out(server):
    turn = server.turn(bench.READ)
    turn["content"].insert(0, {"type": "text", "text": None})

    episode = server.sends(turn).works().episode()

    assert (episode.error, len(episode.agent_calls)) == (None, 1 + len(bench.JOB))
