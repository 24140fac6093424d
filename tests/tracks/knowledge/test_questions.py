"""The built-in questions give nothing away by their shape."""

from collections import Counter

import pytest

from pytest_soclab.files import bundled
from pytest_soclab.files.yamlfile import read
from pytest_soclab.suite.track import read_exercise
from pytest_soclab.tracks import BUILT_IN
from pytest_soclab.tracks.knowledge.reply import letters_in


@pytest.fixture(scope="module")
def questions():
    return [read_exercise(read(file), BUILT_IN).exercise for file in BUILT_IN["knowledge"].files()]


def test_each_of_six_worlds_has_ten_questions_over_all_difficulties(questions):
    families = Counter(question.family for question in questions)
    assert list(families.values()) == [10] * 6
    for family in families:
        assert (bundled.WORLDS / f"{family}.yaml").is_file()
        assert {q.difficulty for q in questions if q.family == family} == {1, 2, 3, 4, 5}


def test_about_a_quarter_have_several_right_answers(questions):
    assert 12 <= sum(len(question.key) > 1 for question in questions) <= 18


def test_the_right_letters_are_evenly_spread(questions):
    alone = Counter(q.answer[0] for q in questions if len(q.key) == 1)
    overall = Counter(letter for q in questions for letter in q.key)
    for counts in (alone, overall):
        assert max(counts.values()) - min(counts[letter] for letter in "ABCD") <= 3


@pytest.mark.parametrize("pick", [max, min])
def test_picking_by_length_does_not_beat_one_in_four(questions, pick):
    hits = sum(q.key == {pick(q.options, key=lambda c: len(q.options[c]))} for q in questions)
    assert hits <= len(questions) / 4


def test_every_prompt_ends_alike_and_is_no_answer_to_itself(questions):
    assert len({question.prompt().splitlines()[-1] for question in questions}) == 1
    assert not any(letters_in(question.prompt(), question.options) for question in questions)


def test_an_answer_may_quote_its_options(questions):
    for question in questions:
        reply = "\n".join(f"{letter}) {question.options[letter]}" for letter in question.answer)
        assert letters_in(reply, question.options) == question.key
