import json
from pathlib import Path

import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.tracks.knowledge import Question

SHARED = Path(__file__).parents[4] / "shared" / "data" / "knowledge"

METRIC = {"question": "Which port?", "answers": {"B": 22, "A": "Port é"}, "solution": "B"}
SECEVAL = {"id": "x", "question": "Which?", "choices": ["A: one", "B: two"], "answer": "BA"}
MCQ = "URL\tQuestion\tOption A\tOption B\tOption C\tOption D\tPrompt\tGT\n"
ROW = 'u\t"Say ""which""\tnow"\tone\ttwo\tthree\t\t"two\nlines"\tb\n'
SAMPLES = {
    "cybermetric": (json.dumps({"questions": [METRIC]}, indent=1, ensure_ascii=False), ["B"]),
    "seceval": (json.dumps([SECEVAL], indent=1), ["A", "B"]),
    "cti-mcq": (MCQ + ROW, ["B"]),
    "cti-rcm": ("URL\tDescription\tPrompt\tGT\nu\tA script runs.\tp\tcwe-79\n", ["CWE-79"]),
    "cti-ate": (
        "URL\tPlatform\tDescription\tPrompt\tGT\nu\tMobile\tIt beacons.\tp\tT1071, T1059.001\n",
        ["T1059", "T1071"],
    ),
}


@pytest.fixture
def read(tmp_path):
    def items(content):
        path = tmp_path / "set"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = Question.from_dataset(path)
        return found and [Question.model_validate(item) for item in found]

    return items


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_form_is_detected_in_each_encoding(read, name, encoding):
    text, key = SAMPLES[name]
    [question] = read(text.replace("\n", "\r\n").encode(encoding))
    assert (question.family, sorted(question.key)) == (name, key)


def test_quoted_fields_and_blank_options_keep_their_places(read):
    first, second = read(MCQ + ROW + "\n" + ROW)
    assert first.prompt().startswith('Say "which"\tnow\n\nA) one\nB) two\nC) three\nD) (blank)\n')
    assert first.id != second.id


def test_an_option_is_shown_as_it_is_written(read):
    answers = '{"A": 1.10, "B": 1e3, "C": true, "D": 0}'
    [question] = read(
        f'{{"questions": [{{"question": "q", "answers": {answers}, "solution": "A"}}]}}'
    )
    assert question.options == {"A": "1.10", "B": "1e3", "C": "true", "D": "0"}


@pytest.mark.parametrize(
    ("choices", "options"),
    [(["B) two", "A) one"], ["one", "two"]), (["x", "y", "C:\\Temp"], ["x", "y", "C:\\Temp"])],
)
def test_a_choice_stands_under_its_own_label(read, choices, options):
    [question] = read(json.dumps([SECEVAL | {"choices": choices}]))
    assert list(question.options.values()) == options


def test_the_questions_are_those_at_the_top_level(read):
    assert len(read(json.dumps({"draft": {"questions": []}, "questions": [METRIC]}))) == 1


def test_a_title_gives_the_line_of_its_item(read):
    item = json.dumps(METRIC)
    questions = read(f'\n{{"about": ["questions", 1],\n"questions" : [{item},\n\n{item}]}}')
    assert [question.title for question in questions] == [
        "cybermetric item 1, on line 3",
        "cybermetric item 2, on line 5",
    ]


def test_a_title_in_brackets_does_not_hide_a_table(read):
    assert len(read("[Export]\n" + MCQ + ROW)) == 1


def test_a_key_is_not_read_in_part(read):
    [question] = read("Description\tGT\nIt beacons.\tT1071, 1059\n")
    assert (question.answer, question.unusable_key) == ((), "T1071, 1059")


def test_a_key_is_a_set_and_an_unusable_one_keeps_its_row(read):
    questions = read(json.dumps([SECEVAL | {"answer": key} for key in ("AA", "", None, "AE")]))
    assert [question.answer for question in questions] == [("A",), (), (), ()]
    assert questions[0].options == {"A": "one", "B": "two"}


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (MCQ + ROW + "u\tshort\n", ":4: the row has 2 fields"),
        (MCQ + ROW + 'u\t"open\n\n', ":4: the row cannot be read"),
        (MCQ + "u\t\ta\tb\tc\td\tp\tA\n", ":2: .* blank 'Question'"),
        ((MCQ + ROW).encode() + b"\xff", ":4: is not UTF-8"),
        (f"[\n{json.dumps(SECEVAL)},\n\n7]", ":4: seceval item 2 has no 'choices'"),
        (f"[\n{json.dumps(SECEVAL)},\n{{", ":3: not valid JSON"),
        ('{"questions": [\n{"question": "q", "answers": ["a"]}]}', ":2: .* needs 'answers'"),
        (json.dumps([SECEVAL | {"choices": ["A: x", "C: y", "D: z"]}]), ":1: .* choices A, C, D"),
        (f"```json\n{json.dumps([SECEVAL])}\n```", ":1: .* code fence"),
        ("// Mine\n" + json.dumps({"questions": [METRIC]}), ":1: .* comment"),
        (json.dumps({part: {"questions": [METRIC]} for part in "ab"}), ":1: needs one list"),
    ],
    ids=[
        *("short", "quote", "blank", "bytes", "number", "cut", "options"),
        *("labels", "fence", "comment", "parts"),
    ],
)
def test_a_broken_row_is_named_by_its_line(read, content, error):
    with pytest.raises(FileError, match=error):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        'id;source_text;target_text;span_labels\n1;"a\nb";c;[]\n',
        "URL\tDescription\tPrompt\tGT\nu\td\tp\tCVSS:3.1/AV:N\n",
        *("", "[1]", '{"a": 1}', b"\x89PNG\xff\0"),
    ],
)
def test_a_file_of_another_kind_is_left_to_other_tracks(read, content):
    assert read(content) is None


@pytest.mark.skipif(not SHARED.is_dir(), reason="the published samples are not here")
@pytest.mark.parametrize(
    ("name", "rows", "unkeyed"), [("seceval.json", 102, 7), ("cti-mcq.tsv", 105, 0)]
)
def test_a_published_file_loses_no_row(read, name, rows, unkeyed):
    questions = read((SHARED / name).read_bytes())
    assert len(questions) == rows
    assert sum(not question.key for question in questions) == unkeyed
