import json

import pytest
from project import Project

from pytest_soclab.cli.main import main
from pytest_soclab.errors import FileError
from pytest_soclab.files.yamlfile import read
from pytest_soclab.oracles.result import Result
from pytest_soclab.suite.track import read_exercise
from pytest_soclab.tracks import BUILT_IN
from pytest_soclab.tracks.knowledge import Question

PARROT = """
asked = set()

def reply(task, tools):
    said = task.prompt.splitlines()[0]
    if said == "crash":
        raise RuntimeError(said)
    if said == "waver":
        said = "hm" if said in asked else "A"
        asked.add("waver")
    return {"answer": "" if said == "silence" else said}
"""
FILE = """schema: 1
id: BEN-own-1
track: knowledge
title: Mine
question: Which?
options: {A: one, B: two}
answer: B
"""


@pytest.fixture
def play(pytester):
    project = Project(pytester)
    project.write("parrot.py", PARROT)
    pytester.syspathinsert()

    def run(dataset, *args):
        project.write("set.txt", dataset)
        return project.run("--soclab-dataset=set.txt", "--soclab-agent=parrot:reply", *args)

    return run


def seceval(*rows):
    choices = ["A: one", "B: two", "C: three", "D: four"]
    return json.dumps([{"question": q, "choices": choices, "answer": key} for q, key in rows])


def figures(run, *keys):
    return [run.card["tracks"]["knowledge"][key] for key in keys]


def test_unparsed_errored_and_unkeyed_questions_stay_in_the_denominator(play):
    right, wrong = [("A", "A"), ("CA", "AC")], [("A", "AC"), ("ABCD", "B")]
    run = play(seceval(*right, *wrong, ("hm", "A"), ("crash", "A"), ("silence", ""), ("A", "")))
    assert figures(run, "questions", "correct", "unparsed", "errored", "unkeyed") == [8, 2, 2, 1, 2]
    assert figures(run, "score", "guessing") == [25.0, 12.5]
    assert list(run.statuses.values())[-2:] == ["failed", "inconclusive"]
    assert main(["verify", str(run.folder)]) == 0


def test_with_repeats_a_question_counts_once_and_for_its_worst_trial(play):
    run = play(seceval(("A", "A"), ("waver", "A")), "--soclab-repeats=3")
    assert figures(run, "questions", "correct", "unparsed", "score") == [2, 1, 1, 50.0]


def test_techniques_earn_their_f1(play):
    run = play("URL\tDescription\tPrompt\tGT\nu\tT1059, T1003\tp\tT1059, T1071, T1105\n")
    assert figures(run, "correct", "score") == [0, 40.0]


def test_a_lost_question_is_counted():
    summary = Question.summarize([Result.lost("BEN-own-1", 1, "the worker died")])
    assert [summary[key] for key in ("questions", "correct", "errored")] == [1, 0, 1]
    assert summary["guessing"] is None


def test_the_guesser_plays_under_its_own_name_and_is_always_parsed(pytester):
    run = Project(pytester).run("--soclab-track=knowledge")
    assert figures(run, "agent", "questions", "unparsed") == ["guesser", 60, 0]
    score, guessing = figures(run, "score", "guessing")
    assert 0 < score < 2 * guessing


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("answer: B", "answer: C", ":7: .*not an option"),
        ("answer: B", "answer: []", ":7: .*no answer is right"),
        ("B: two", "C: two", ":6: .*in order"),
        ("Which?", "' '", ":5: .*blank"),
        ("options: {A: one, B: two}", "asks: cwe", ":7: .*not an id"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, old, new, error):
    path = tmp_path / "BEN-own-1.yaml"
    path.write_text(FILE.replace(old, new))
    with pytest.raises(FileError, match=error):
        read_exercise(read(path), BUILT_IN)
