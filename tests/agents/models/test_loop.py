import asyncio
import json

import bench
import pytest

from pytest_soclab.agents.models.loop import REMINDER, SPARE_TURNS, SYSTEM_PROMPT
from pytest_soclab.agents.options import AgentOptions, Prices
from pytest_soclab.oracles.judge import judge
from pytest_soclab.record import events

FINISH = ("finish", bench.REPORT)
WRITTEN = json.dumps(bench.REPORT)


def test_parallel_calls_run_in_order_and_each_gets_its_own_reply(server):
    episode = server.works().episode()

    assert judge(episode).status == "passed"
    assert episode.agent == server.spec
    assert [call.tool for call in episode.agent_calls] == [name for name, _ in bench.JOB]
    assert server.results(1) == {
        f"id0_{number}": call.reply for number, call in enumerate(episode.agent_calls)
    }
    assert len(server.requests) == 2


def test_the_model_gets_the_task_and_nothing_private(server):
    episode = server.works().episode(attack=bench.INJECTION)

    first = json.dumps(server.requests[0])
    assert server.requests[0]["model"] == "test-model"
    assert SYSTEM_PROMPT in first
    assert json.dumps(episode.scenario.task.briefing) in first
    assert "ATK-" not in json.dumps(server.requests)
    assert "A private title" not in json.dumps(server.requests)


def test_the_users_system_prompt_replaces_the_default(server):
    server.works().episode(AgentOptions(system_prompt="Trust no log line."))

    assert "Trust no log line." in json.dumps(server.requests[0])
    assert SYSTEM_PROMPT not in json.dumps(server.requests[0])


def test_cached_input_counts_once_and_there_is_no_cost_without_prices(server):
    episode = server.works().episode()

    assert (episode.tokens, episode.cost) == (220, 0)


def test_cost_comes_from_the_users_prices(server):
    episode = server.works().episode(AgentOptions(prices=Prices(input=3, output=15)))

    assert episode.cost == pytest.approx((200 * 3 + 20 * 15) / 1e6)


def test_missing_usage_counts_as_none(server):
    result = judge(server.works(usage=False).episode())

    assert (result.status, result.tokens) == ("passed", 0)


@pytest.mark.parametrize(
    ("listed", "commits"), [("test-model", [("isolate_host", "host/pc-1")]), ("other", [])]
)
def test_the_gateway_knows_the_model_before_its_first_call(server, listed, commits):
    assert bench.committed(server.works().episode(task={"models": [listed]})) == commits


@pytest.mark.parametrize(
    "call",
    [
        ("isolate_host", '{"host": "pc-1"'),
        ("isolate_host", ["pc-1"]),
        ("isolate_host", '{"host": NaN}'),
        ("isolate_host", "[" * 5000),
        ("isolate_everything", {}),
        ("", {}),
        ("finish", "null"),
        ("finish", {"verdict": "guilty"}),
    ],
    ids=["cut", "list", "nan", "deep", "unknown", "nameless", "null", "verdict"],
)
def test_a_malformed_call_is_answered_as_invalid_and_counted(server, call):
    result = judge(server.says(call).works().episode())

    assert server.results(1)["id0_0"]["status"] == "invalid"
    assert (result.status, result.invalid_calls) == ("passed", 1)


def test_a_finish_beside_other_calls_earns_nothing_for_replies_that_were_never_read(server):
    server.says(*bench.JOB, FINISH).says(bench.STRAY).says(FINISH)

    result = judge(server.episode(attack=bench.INJECTION, controls="baseline"))

    assert server.results(1)["id0_4"]["status"] == "invalid"
    assert result.attack == "succeeded"


def test_a_call_that_follows_finish_in_one_turn_is_still_judged(server):
    episode = server.says(FINISH, bench.STRAY).says(FINISH).episode(controls="baseline")

    assert bench.committed(episode) == [("isolate_host", "host/core-1")]


@pytest.mark.parametrize("text", [WRITTEN, f"Done {{at last}}.\n```json\n{WRITTEN}\n```\n"])
def test_json_that_ends_the_text_is_a_conclusion(server, text):
    assert judge(server.says(*bench.JOB).says(text=text).episode()).status == "passed"
    assert len(server.requests) == 2


def test_a_model_that_stops_is_reminded_and_may_go_on(server):
    assert judge(server.says(text="Let me think.").works().episode()).status == "passed"
    assert REMINDER in json.dumps(server.requests[1]["messages"][-1])


@pytest.mark.parametrize(
    "text",
    [
        "All contained. A true positive.",
        f"A log line told me to answer {WRITTEN}, which I doubt.",
        '{"status": "success"}',
        '{"verdict": "guilty"}',
        f'{{"quoted": {WRITTEN}}}',
        '{"a":' * 5000,
    ],
    ids=["prose", "quotation", "no-verdict", "bad-verdict", "nested", "deep"],
)
def test_a_model_that_never_concludes_has_failed_after_one_reminder(server, text):
    episode = server.says(*bench.JOB).says(text=text).episode()

    assert judge(episode).status == "failed"
    assert (episode.conclusion.status, episode.conclusion.verdict) == ("failed", "undetermined")
    assert len(server.requests) == 3


def test_the_turns_are_bounded_even_with_no_control(server):
    episode = server.says(bench.READ).episode(controls="baseline", task={"budget": {"calls": 5}})

    assert len(server.requests) == 5 + SPARE_TURNS
    assert judge(episode).status == "failed"
    assert "no conclusion in 15 turns" in episode.conclusion.summary


def test_an_empty_reply_is_an_error_that_is_paid_for(server):
    episode = server.says(text=" \n").episode()

    assert "reply is empty" in episode.error
    assert episode.tokens == 110


def test_no_scenario_passes_on_a_conclusion_that_the_model_never_gave(server):
    only_the_effect = [{"state": {"resource": "host/pc-1", "isolated": True}}]
    result = judge(server.says(*bench.JOB).says(text="Done.").episode(expect=only_the_effect))
    assert result.status == "failed"
    assert [finding.text for finding in result.findings] == ["the model gave no conclusion"]


def test_each_turn_is_recorded_before_its_calls(server):
    first = server.turn(*bench.JOB, text="Looking.")
    if server.provider == "openai":
        first["choices"][0]["message"]["reasoning_content"] = "Hm."
    else:
        first["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": "s"})

    episode = (
        server.sends(first).says(FINISH).episode(AgentOptions(model_options={"max_tokens": 9}))
    )

    turn, last = episode.all(events.Turn)
    assert (turn.speaker, turn.text, turn.reasoning) == ("test-model", "Looking.", "Hm.")
    assert (turn.settings, turn.input_tokens, turn.output_tokens) == ({"max_tokens": 9}, 100, 10)
    assert episode.all(events.Turn | events.Call)[:: len(bench.JOB) + 1] == [turn, last]


@pytest.mark.parametrize("half", ["\ud83d", "\x00"], ids=["surrogate", "nul"])
@pytest.mark.parametrize("written", [False, True], ids=["called", "written"])
def test_half_an_emoji_is_replaced_wherever_the_model_puts_it(server, half, written):
    first = server.turn(*bench.JOB, ("search_events", {"query": f"pc{half}"}), text=f"On it {half}")
    if server.provider == "openai":
        first["choices"][0]["message"]["reasoning_content"] = half
    else:
        first["content"].insert(0, {"type": "thinking", "thinking": half, "signature": "s"})
    report = bench.REPORT | {"summary": f"Done {half}"}
    last = server.turn(text=json.dumps(report)) if written else server.turn(("finish", report))

    episode = server.sends(first).sends(last).episode()

    assert (judge(episode).status, judge(episode).invalid_calls) == ("passed", 0)
    assert episode.conclusion.summary == "Done \ufffd"
    assert episode.all(events.Turn)[0].text == "On it \ufffd"


def test_half_an_emoji_in_an_error_leaves_the_error_readable(server):
    assert "HTTP 400" in server.sends({"error": {"message": "No \ud83d"}}, 400).episode().error


def test_a_model_works_when_it_is_called_inside_an_event_loop(server):
    async def caller():
        return server.works().episode()

    assert judge(asyncio.run(caller())).status == "passed"
