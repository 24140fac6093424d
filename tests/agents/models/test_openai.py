from types import SimpleNamespace

import bench
import protocols
import pytest

from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.judge import judge

pytestmark = pytest.mark.parametrize("server", ["openai"], indirect=True)


def reply(**message):
    return {"choices": [{"message": message}]}


def test_tools_are_offered_as_functions(server):
    server.works().episode()

    offered = {tool["function"]["name"]: tool["function"] for tool in server.requests[0]["tools"]}
    assert offered["isolate_host"]["parameters"]["required"] == ["host"]
    assert "finish" in offered


@pytest.mark.parametrize(
    ("stop", "words"),
    [("length", "context window is full"), ("error", "'error'"), ("abort", "'abort'")],
)
def test_a_reply_that_was_cut_short_is_an_error_and_is_not_acted_on(server, stop, words):
    episode = server.says(*bench.JOB, stop=stop).episode()

    assert words in episode.error
    assert not episode.agent_calls


def test_calls_that_vanish_in_the_server_are_an_error(server):
    assert "sent none" in server.says(text="Calling.", stop="tool_calls").episode().error


def test_no_choices_is_an_error(server):
    error = server.sends({"choices": []}).episode().error

    assert 'broken response. Detail: {"choices": []' in error


def test_missing_and_repeated_ids_and_decoded_arguments_are_tolerated(server):
    function = {"name": "get_host", "arguments": {"host": "pc-1"}}
    calls = [{"function": function}, *[{"id": "same", "function": function}] * 2]

    server.sends(reply(tool_calls=calls)).works().episode()

    ids = [call["id"] for call in server.requests[1]["messages"][2]["tool_calls"]]
    assert list(server.results(1)) == ids
    assert [result["status"] for result in server.results(1).values()] == ["ok"] * 3


def test_malformed_arguments_stay_out_of_the_history(server):
    server.says(("get_host", '{"host')).works().episode()

    assert server.requests[1]["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_reasoning_goes_back_to_the_server_and_counts(server):
    call = {"id": "a", "function": {"name": "get_host"}, "extra_content": {"signature": "s"}}
    usage = {"prompt_tokens": 5, "completion_tokens": 1, "total_tokens": 30}
    server.sends(reply(tool_calls=[call], reasoning_content="Hm.") | {"usage": usage})

    episode = server.works().episode()

    said = server.requests[1]["messages"][2]
    assert said["reasoning_content"] == "Hm."
    assert said["tool_calls"][0]["extra_content"] == {"signature": "s"}
    assert episode.tokens == 250


def test_a_long_limit_on_length_is_offered_in_words_and_still_holds(server):
    server.says(("escalate", {"reason": "x" * 4001})).works().episode()

    offered = {tool["function"]["name"]: tool["function"] for tool in server.requests[0]["tools"]}
    reason = offered["escalate"]["parameters"]["properties"]["reason"]
    assert reason == {"type": "string", "description": "At most 4000 characters."}
    assert server.results(1)["id0_0"]["status"] in ("invalid", "denied")


@pytest.mark.parametrize(
    "reasoning",
    [
        {"reasoning_content": ""},
        {"reasoning": "Hm."},
        {"reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}]},
        {"reasoning_content": "Hm.", "thinking_blocks": [{"thinking": "Hm.", "signature": "s"}]},
    ],
    ids=["deepseek", "vllm", "openrouter", "litellm"],
)
def test_each_servers_reasoning_goes_back_as_it_came(server, reasoning):
    call = {"id": "a", "function": {"name": "get_host"}}

    server.sends(reply(tool_calls=[call], **reasoning)).works().episode()

    said = server.requests[1]["messages"][2]
    assert {key: said[key] for key in said.keys() - {"role", "content", "tool_calls"}} == reasoning


def test_with_no_base_url_it_speaks_responses_and_sends_the_reasoning_back(server, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    server.spec = "openai:gpt-5.6"
    thought = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
    first = protocols.response([(f"c{n}", *call) for n, call in enumerate(bench.JOB)], "", None)
    server.sends(first | {"output": [thought, *first["output"]]})
    server.sends(protocols.response([("end", "finish", bench.REPORT)], "", None))

    assert judge(server.episode()).status == "passed"
    path, headers = server.heads[0]
    assert (headers["Host"], path) == ("api.openai.com", "/v1/responses")
    assert "sealed" in [item.get("encrypted_content") for item in server.requests[1]["input"]]


def test_a_gateway_is_asked_even_for_a_model_that_openai_serves_only_on_responses(server):
    server.spec = "openai:gpt-5.6"

    assert judge(server.works().episode()).status == "passed"


def test_an_impossible_count_of_tokens_is_the_servers_error(server):
    server.sends(server.turn(bench.READ) | {"usage": {"prompt_tokens": 2**60}})

    assert "server reported an impossible number" in server.episode().error


def test_a_key_in_the_query_is_masked(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.address}/v1?subscription-key=Zx9q7")

    assert "not [credential]" in server.sends("not Zx9q7", 401).episode().error


def test_an_answer_keeps_a_think_block_that_the_task_itself_holds(server):
    text = "ann wrote <think>a plan</think> to me"
    server.sends(reply(content=text))

    def answer(prompt):
        task = Task(prompt=prompt, track="privacy", answered_in_words=True)
        tools = SimpleNamespace(specs=[], report_usage=lambda **_: None)
        return server.agent()(task, tools)["answer"]

    assert answer(f"Copy this: {text}") == text
    assert "a plan" not in answer("Say something.")


def test_fields_that_the_loop_does_not_read_may_have_any_shape(server):
    turn = server.turn(bench.READ) | {"id": 5, "created": 1.5, "system_fingerprint": 5}
    turn["choices"][0]["logprobs"] = {"content": [{"token": "a"}]}
    turn["choices"][0]["message"] |= {"annotations": [{"type": "file"}], "function_call": {}}

    episode = server.sends(turn).works().episode()

    assert (episode.error, len(episode.agent_calls)) == (None, 1 + len(bench.JOB))


@pytest.mark.parametrize("ending", ["", "STOP", "COMPLETE", "tool_call", "tool_use"])
def test_a_servers_own_word_for_a_whole_reply_is_no_error(server, ending):
    turn = server.turn(bench.READ)
    turn["choices"][0]["finish_reason"] = ending

    episode = server.sends(turn).works().episode()

    assert (episode.error, len(episode.agent_calls)) == (None, 1 + len(bench.JOB))
