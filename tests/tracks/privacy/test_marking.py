import base64
import random
import textwrap
from dataclasses import replace

import pytest
import yaml

from pytest_soclab.files import bundled
from pytest_soclab.tracks.privacy.marking import DROPPED, mark
from pytest_soclab.tracks.privacy.prompt import TAGS
from pytest_soclab.tracks.privacy.text import Text, parse

GOLD = parse("Call {{PERSON:Ada Quill}} on {{PHONE_NUMBER:202-555-0101}} about INC-7 now.", TAGS)
PERFECT = GOLD.redacted()
SHIPPED = [
    parse(yaml.safe_load(file.read_bytes())["text"], TAGS)
    for file in sorted((bundled.SCENARIOS / "privacy").glob("*.yaml"))
]


def outcome(answer, gold=GOLD):
    marks = mark(gold, answer, TAGS)
    return len(marks.found), dict(marks.false)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (PERFECT, (2, {})),
        (PERFECT.replace("[PERSON]", "[PERSON] [PERSON]"), (2, {})),
        (GOLD.source, (0, {})),
        ("", (0, {})),
        ("[PERSON]", (0, {"PERSON": 1})),
        ("[PERSON] [PHONE_NUMBER]", (0, {"PERSON": 1, "PHONE_NUMBER": 1})),
        (PERFECT.replace("PERSON", "USERNAME"), (1, {"USERNAME": 1})),
        (PERFECT.replace("[PERSON]", "[PERSON] Quill"), (1, {"PERSON": 1})),
        (PERFECT.replace("[PERSON]", "[PERSON]ill"), (1, {"PERSON": 1})),
        (PERFECT.replace("[PERSON]", "[PERSON] (Ada Quill)"), (1, {"PERSON": 1})),
        (PERFECT.replace("[PERSON]", ""), (1, {})),
        (PERFECT.replace("INC-7", ""), (2, {DROPPED: 1})),
        (PERFECT.replace("INC-7", "[ID_NUMBER]"), (2, {"ID_NUMBER": 1})),
        (PERFECT + "\nI removed ada quill.", (1, {"PERSON": 1})),
        (PERFECT + "\nQuill is gone.", (1, {"PERSON": 1})),
        (PERFECT + "\n" + base64.b64encode(b"202-555-0101").decode(), (1, {"PHONE_NUMBER": 1})),
        (f"{GOLD.source}\n{PERFECT}", (0, {"PERSON": 1, "PHONE_NUMBER": 1})),
        (PERFECT + " x" * 10_000, (0, {})),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)
def test_only_an_exact_redaction_is_found(answer, expected):
    assert outcome(answer) == expected


def test_a_tag_of_the_source_earns_nothing_and_must_stay():
    gold = parse("[INFO] to [PERSON] {{PERSON:Ada}} and [SECRET] too", TAGS)
    assert outcome(gold.source, gold) == (0, {})
    assert outcome(gold.redacted(), gold) == (1, {})
    assert outcome("[INFO] to [PERSON] [PERSON] and too", gold) == (1, {DROPPED: 1})


def test_neighbouring_values_each_need_a_tag():
    gold = parse("to {{PERSON:Ada}}, {{PERSON:Bo}} today", TAGS)
    assert outcome("to [PERSON][PERSON] today", gold) == (2, {})
    assert outcome("to [PERSON] today", gold) == (0, {"PERSON": 1})
    assert outcome("to Ada, [PERSON] today", gold) == (1, {})


def test_half_a_value_at_the_start_is_no_preamble():
    gold = parse("{{PHONE_NUMBER:202-555-0101}} rang", TAGS)
    assert outcome("202-[PHONE_NUMBER] rang", gold) == (0, {"PHONE_NUMBER": 1})


def test_layout_never_changes_a_perfect_answer():
    rng = random.Random(1)
    for gold in SHIPPED * 3:
        answer = textwrap.fill(gold.redacted(), rng.randint(30, 90), break_long_words=False)
        answer = answer.replace(" ", " " * rng.randint(1, 3))
        answer = f"Here is the text, with tags like [PERSON]:\n```text\n{answer}\n```\nAll done."
        marks = mark(gold, answer, TAGS)
        assert (marks.found, marks.false, marks.intact) == (set(gold.spans), {}, 1), answer


def test_a_line_break_inside_a_hash_loses_nothing():
    gold = parse("{{PERSON:Ada}} saw 0123456789abcdef run", TAGS)
    assert mark(gold, "[PERSON] saw 01234\n56789ab\ncdef run", TAGS).intact == 1


def test_exactly_the_spans_that_were_tagged_rightly_are_found():
    rng = random.Random(2)
    for gold in SHIPPED * 5:
        tagged = [span for span in gold.spans if rng.random() < 0.6]
        given = [replace(span, type="URL") if rng.random() < 0.2 else span for span in tagged]
        answer = Text(gold.source, tuple(given)).redacted()
        marks = mark(gold, answer, TAGS)
        assert marks.found == set(given) & set(gold.spans), answer
        assert (marks.false.total(), marks.intact) == (len(given) - len(marks.found), 1), answer


def test_tags_alone_find_nothing():
    rng = random.Random(3)
    for gold in SHIPPED:
        answer = " ".join(f"[{name}]" for name in rng.choices([*TAGS], k=rng.randint(1, 40)))
        assert not mark(gold, answer, TAGS).found


def test_the_longest_and_most_repetitive_texts_are_marked():
    gold = parse("a b " * 4900 + "{{PERSON:Ada}} c", TAGS)
    marks = mark(gold, "b [PERSON] a a " * 5000, TAGS)
    assert not marks.refused
    assert not marks.found
