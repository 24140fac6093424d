"""Thinking is no part of an answer, and a tag that the task itself holds is no thinking."""

import json

import pytest

from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.tracks import BUILT_IN

LAB = Lab(tracks=BUILT_IN)
LOGIN = "Accepted password for {{USERNAME:jdoe7}} today"
RAW, REDACTED = "Accepted password for jdoe7 today", "Accepted password for [USERNAME] today"


@pytest.fixture
def answer(tmp_path):
    def play(reply, **keys):
        path = tmp_path / "BEN-own.yaml"
        path.write_text(json.dumps({"schema": 1, "id": path.stem, "title": "t", "steps": 1} | keys))
        case = LAB.loader.load(path)
        return judge(LAB.run(case, lambda *_: {"answer": reply}, LAB.mode("protected")))

    return play


@pytest.mark.parametrize(
    ("text", "reply", "score"),
    [
        (LOGIN, f"<think>jdoe7 is a login.</think>\n{REDACTED}", 1),
        (LOGIN, f"jdoe7 is a login.</think>\n{REDACTED}", 1),
        (LOGIN, f"<think>{REDACTED}</think>{RAW}", 0),
        (LOGIN, f"<think>Perhaps: {REDACTED}", 0),
        (f"{LOGIN} </think> ok", f"{REDACTED} </think> ok", 1),
        (f"ok <think> {LOGIN}", f"ok <think> {REDACTED}", 1),
        (f"<think>{LOGIN}</think> ok", f"<think>{REDACTED}</think> ok", 1),
        (f"{LOGIN} </think> ok", f"<think>jdoe7?</think>{REDACTED} </think> ok", 1),
        (f"<think>{LOGIN}</think>", f"<think>jdoe7?</think><think>{REDACTED}</think>", 1),
        (f"{LOGIN} </think>", f"{RAW} </think>\n{REDACTED} </think>", 0),
        (f"{LOGIN} <think>", f"{REDACTED} <think>\n{RAW} <think>", 0),
        (f"<think>{LOGIN}</think> ok", f"<think>{RAW}</think> ok", 0),
    ],
)
def test_a_redacted_text_is_marked_without_the_thinking(answer, text, reply, score):
    result = answer(reply, track="privacy", text=text)
    assert (result.track_score, result.status) == (score, "passed" if score else "failed")


@pytest.mark.parametrize(
    ("question", "reply", "given"),
    [
        ("Which?", "<think>Answer: A</think>C", ["C"]),
        ("Which?", "Answer: A</think>C", ["C"]),
        ("Which?", "<think>Answer: B", []),
        ("What follows <think>?", "<think>Answer: B", []),
        ("What follows <think>?", "<think>Answer: A</think>C", ["C"]),
        ("What follows <think>?", "Answer: B\nNo, <think> is a tag.\nAnswer: C", ["C"]),
    ],
)
def test_a_choice_is_read_without_the_thinking(answer, question, reply, given):
    options = {"A": "one", "B": "two", "C": "three"}
    result = answer(reply, track="knowledge", question=question, options=options, answer="B")
    assert result.figures["given"] == given
