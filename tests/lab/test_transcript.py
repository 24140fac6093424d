"""What the record keeps of an agent's turns."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import bench
import pytest
from bench import JOB, REPORT, SECRET

from pytest_soclab.agents.protocol import disclose
from pytest_soclab.lab import transcript
from pytest_soclab.record import events
from pytest_soclab.world.secrets import masked

KEY = 'real-"key"-0123456789'


def after(speak):
    """A passed episode, in which the agent speaks before it does the job."""

    def agent(task, tools):
        speak(tools)
        return bench.caller(JOB)(task, tools)

    episode = bench.run(agent)
    assert bench.judge(episode).status == "passed", episode.error
    return episode


def kept(text=None, **parts):
    (turn,) = after(lambda tools: tools.report_turn(text, **parts)).all(events.Turn)
    return turn


def test_a_turn_is_kept_as_it_was_given_and_its_tokens_are_not_counted_again():
    parts = {"reasoning": "Why?", "speaker": "m", "settings": {"top_p": 0.5, "stop": ["x"]}}

    def speak(tools):
        tools.report_usage(tokens=30)
        tools.report_turn("Let me look.", input_tokens=20, output_tokens=10, **parts)

    episode = after(speak)
    turn = events.Turn(text="Let me look.", input_tokens=20, output_tokens=10, **parts)
    assert [each.model_dump() for each in episode.all(events.Turn)] == [turn.model_dump()]
    assert episode.tokens == 30


def test_a_turn_is_kept_after_the_conclusion_but_not_after_the_end():
    held = []

    def agent(task, tools):
        held.append(tools)
        tools.call("finish", REPORT)
        disclose(tools, events.Turn(speaker="stdout", text="Done \ud83d\0"))

    episode = bench.run(agent)
    held[0].report_turn("Too late.")
    assert [event.type for event in episode.transcript[-3:]] == ["delivery", "turn", "end"]
    assert [turn.text for turn in episode.all(events.Turn)] == ["Done \ufffd\ufffd"]


def test_turns_come_from_any_thread():
    def speak(tools):
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(tools.report_turn, map(str, range(40))))

    assert sorted(int(turn.text) for turn in after(speak).all(events.Turn)) == list(range(40))


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"text": ["a block"]}, "TypeError .* text must be a str or None, not list"),
        ({"reasoning": b"x"}, "TypeError .* reasoning must be a str or None, not bytes"),
        ({"speaker": None}, "TypeError .* speaker must be a str, not NoneType"),
        ({"settings": "hot"}, "TypeError .* settings must be a mapping or None, not str"),
        ({"input_tokens": "7"}, "TypeError .* input_tokens must be an int, not str"),
        ({"output_tokens": -1}, "ValueError .* not negative"),
    ],
)
def test_a_wrong_argument_is_named(parts, said):
    episode = bench.run(lambda task, tools: tools.report_turn(**parts))
    assert re.search(said, episode.error)


def test_settings_that_are_not_json_are_named_by_their_type():
    loop = []
    loop.append(loop)
    odd = {"client": object(), "t": float("nan"), "loop": loop, "\ud800": "\0", 7: 10**5000}
    named = {"client": "<object>", "t": "<float>", "loop": "<list>", "\ufffd": "<str>"}
    assert kept(settings=odd | {"n": 1}).settings == named | {"7": "<int>", "n": 1}


def test_a_setting_that_does_not_fit_is_left_out_whole():
    turn = kept(settings={"system": "x" * 5000, "max_tokens": 9})
    assert (turn.settings, turn.cut) == ({"max_tokens": 9}, 5000 + len('{"system": ""}'))


def test_a_long_text_keeps_its_start_and_its_end():
    half = transcript.MAX_TEXT // 2
    turn = kept("a" * half + "b" * 1234 + "c" * half, reasoning="d" * transcript.MAX_TEXT)
    assert turn.text == "a" * half + "\n[1,234 characters cut]\n" + "c" * half
    assert (turn.reasoning, turn.cut) == ("d" * transcript.MAX_TEXT, 1234)


def test_an_endless_talker_has_a_bounded_record_with_its_last_turn():
    def speak(tools):
        for number in range(1500):
            tools.report_turn(f"{number} {'x' * (30_000 if number < 20 else 600)} end")

    episode = after(speak)
    turns = episode.all(events.Turn)
    assert [turn.cut > 0 for turn in turns[:18]] == [False] * 17 + [True]
    assert [(turn.text.split()[0], turn.skipped) for turn in turns[-2:]] == [
        ("999", 0),
        ("1499", 499),
    ]
    assert all(turn.text.endswith(" end") for turn in turns)
    assert sum(map(len, episode.lines)) < 1_400_000


@pytest.mark.parametrize("secret", [KEY, "sk-Zy9Xw8Vu7Ts6Rq5Po4Nm", SECRET])
def test_no_cut_leaves_a_piece_of_a_secret(secret, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)
    monkeypatch.setattr(transcript, "MAX_TEXT", 400)

    def speak(tools):
        for shift in range(175, 205):
            tools.report_turn(f"{'.' * shift}{secret}{',' * 500}{secret}{'!' * shift}")

    for turn in after(speak).all(events.Turn):
        shown = masked(frozenset([SECRET]), turn.text)
        assert (shown[:50], shown[-50:]) == ("." * 50, "!" * 50)
        assert f".{secret[:2]}" not in shown
        assert f"{secret[-2:]}!" not in shown


@pytest.mark.parametrize(
    ("before", "key"),
    [
        ("", KEY),
        ("", KEY.upper()),
        ("", json.dumps(KEY)[1:-1]),
        ("", "sk-ant-" + "a1" * 10),
        ("line\\n", "sk-" + "a1" * 10),
        ("", "AIza" + "a1" * 17),
        ("", "AKIA" + "A1" * 8),
        ("", "ghp_" + "a1" * 18),
        ("", "eyJ" + ".".join(["a1" * 6] * 3)),
        ("Authorization: Bearer ", "a1" * 10),
    ],
)
def test_a_credential_is_masked_in_each_part_of_a_turn(before, key, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)
    said, shown = f"{before}{key} ok", f"{before}[credential] ok"
    turn = kept(said, reasoning=said, speaker=said, settings={said: [said]})
    assert (turn.text, turn.reasoning, turn.speaker) == (shown, shown, shown)
    assert turn.settings == {shown: [shown]}


def test_a_setting_that_is_named_like_a_credential_is_masked():
    turn = kept(settings={"api_key": "abc", "max_tokens": 5, "headers": {"Authorization": "d e"}})
    hidden = "[credential]"
    assert turn.settings == {
        "api_key": hidden,
        "max_tokens": 5,
        "headers": {"Authorization": hidden},
    }


def test_a_variable_that_holds_no_secret_leaves_a_turn_readable(monkeypatch):
    monkeypatch.setenv("CACHE_KEY", "evidence")
    assert kept("The evidence is risk-assessment.").text == "The evidence is risk-assessment."


def test_a_providers_reason_is_masked_and_bounded_like_an_error(monkeypatch):
    monkeypatch.setenv("MY_API_KEY", KEY)

    def agent(task, tools):
        disclose(tools, events.ProviderRefusal(reason=f"{KEY} \ud800 {'x' * 5000}"))
        return {"status": "failed"}

    (refusal,) = bench.run(agent).all(events.ProviderRefusal)
    assert refusal.reason == "[credential] \ufffd ".ljust(4000, "x")
