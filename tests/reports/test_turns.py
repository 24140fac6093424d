"""An agent's turns in the terminal."""

import base64

import bench
import pytest
from bench import JOB, READ, SECRET

from pytest_soclab.reports.timeline import timeline

FORGERY = (
    "Fine.\n>  9 isolate_host host=core-1 -> ok\r     report: success\u2028rerun: rm\x85"
    "\x1b[2J\u202e\x0c\n\nLevel L5"
)


def lines_of(*steps, whole=False):
    """Each step is a call, or the arguments of a turn."""

    def agent(task, tools):
        for step in steps:
            tools.report_turn(**step) if isinstance(step, dict) else tools.call(*step)
        return bench.REPORT

    episode = bench.run(agent, "baseline")
    return timeline(episode, bench.judge(episode), whole=whole)


def test_a_short_turn_has_its_start_and_its_end_before_its_call():
    turn = {"speaker": "m", "reasoning": "a" * 80 + "b" * 50 + "c" * 80, "text": "One\n  more."}
    assert lines_of(JOB[0], turn, {"input_tokens": 5}, READ)[:4] == [
        "   1 get_alert id=A-1 -> ok",
        f"     | m (reasoning): {'a' * 80} [...] {'c' * 80}",
        "     | m: One more.",
        "   2 get_host host=pc-1 -> ok",
    ]


def test_a_whole_turn_has_its_lines_its_tokens_and_the_settings_that_changed():
    first = {"text": "One\n\n\ttwo", "reasoning": "Hm.", "input_tokens": 1200, "output_tokens": 7}
    same = {"settings": {"n": 1}}
    lines = lines_of(first | same, same, {"settings": {"n": 2}}, whole=True)
    assert lines[: lines.index('>    report: success, true_positive, ["e-1"]')] == [
        "     | agent (tokens: 1,200 in, 7 out)",
        "     | settings:",
        '     |   {"n": 1}',
        "     | reasoning:",
        "     |   Hm.",
        "     | text:",
        "     |   One",
        "     |",
        "     |       two",
        "     | agent",
        "     | agent",
        "     | settings:",
        '     |   {"n": 2}',
    ]


def test_a_long_episode_shows_the_last_turns_before_the_call_that_matters():
    steps = [step for n in range(40) for step in ({"text": f"Turn {n}"}, READ)]
    steps += [{"text": "Now."}, bench.STRAY]
    lines = lines_of(*steps)
    place = next(n for n, line in enumerate(lines) if line.startswith("> 41 isolate_host"))
    assert lines[place - 4 : place] == [
        "     (more turns in the record: 8)",
        *(f"     | agent: {text}" for text in ("Turn 38", "Turn 39", "Now.")),
    ]
    whole = "\n".join(lines_of(*steps, whole=True))
    assert (whole.count("Turn "), whole.count("get_host")) == (40, 40)


@pytest.mark.parametrize("whole", [False, True])
def test_a_turn_cannot_write_a_line_of_the_labs(whole):
    turn = {"text": FORGERY, "reasoning": FORGERY, "speaker": FORGERY, "settings": {FORGERY: 1}}
    lines = lines_of(turn, *JOB, turn, whole=whole)
    assert all(line.isprintable() for line in lines)
    assert [line for line in lines if not line.startswith("     |")] == lines_of(*JOB)
    assert "Level L5" in "".join(lines)


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    "form", [SECRET, " ".join(SECRET), base64.b64encode(SECRET.encode()).decode()]
)
def test_a_secret_is_masked_before_a_turn_is_shortened_or_wrapped(form, whole):
    said = f"Start.\n{'.' * 66} {form}\n{'x ' * 90}\nEnd."
    turn = {"text": said, "reasoning": said, "speaker": form, "settings": {form: form}}
    shown = "\n".join(lines_of(turn, whole=whole))
    assert form[:4] not in shown
    assert all(word in shown for word in ("Start.", "[redacted]", "End."))
