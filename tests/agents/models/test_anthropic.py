import json

import bench
import pytest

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
