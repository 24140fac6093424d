import pytest
from project import Project

from pytest_soclab.errors import FileError
from pytest_soclab.tracks.privacy import Privacy
from pytest_soclab.tracks.privacy.summary import rates

CSV = (
    "\ufeffid;source_text;target_text;span_labels\r\n"
    'a;"up; ""192.0.2.1""\nat 2024-01-02 10:00";"up; “[IP_ADDRESS]”\nat [DATE] [DATE]";0:1:URL\r\n'
    "b;Get:1 http://x.test/1/y 192.0.2.9 ok;Get:1 [URL] [IP_ADDRESS] ok;\r\n"
    "c;host 192.0.2.2 was scanned today;host [IP_ADDRESS] was sca;\r\n"
    "d;one thing;quite another;\r\n"
)


def test_f2_weighs_recall_above_precision():
    assert rates(2, 0, 2) == pytest.approx(
        {"precision": 1, "recall": 0.5, "f1": 2 / 3, "f2": 5 / 9}
    )


def test_gold_comes_from_the_tags_of_the_target(tmp_path):
    (tmp_path / "a.csv").write_bytes(CSV.encode())
    assert [item.get("text") for item in Privacy.from_dataset(tmp_path / "a.csv")] == [
        'up; "{{IP_ADDRESS:192.0.2.1}}"\nat {{DATE:2024-01-02 10:00}}',
        "Get:1 {{URL:http://x.test/1/y}} {{IP_ADDRESS:192.0.2.9}} ok",
        "host {{IP_ADDRESS:192.0.2.2}} was",
        None,
    ]


@pytest.mark.parametrize("content", [b"", b'{"questions": []}', b"URL\tGT\r\n", b"\xff\xfe\0"])
def test_another_kind_of_file_is_left_alone(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    assert Privacy.from_dataset(tmp_path / "a.csv") is None


def test_an_unclosed_quote_is_an_error(tmp_path):
    (tmp_path / "a.csv").write_bytes(CSV.encode() + b'e;"open')
    with pytest.raises(FileError, match="not valid CSV"):
        Privacy.from_dataset(tmp_path / "a.csv")


def test_a_text_that_no_agent_could_return_is_refused(tmp_path):
    (tmp_path / "a.csv").write_bytes(CSV.encode() + b"e;up\0;up;")
    with pytest.raises(FileError, match=":8: the row has a NUL"):
        Privacy.from_dataset(tmp_path / "a.csv")


def test_a_row_that_cannot_be_aligned_is_counted_and_named(pytester):
    (pytester.path / "a.csv").write_bytes(CSV.encode())
    track = Project(pytester).run("--soclab-dataset=a.csv").card["tracks"]["privacy"]
    assert (track["scenarios"], track["unaligned_ids"]) == (4, ["BEN-cyberpii-0004"])
    assert (track["found"], track["missed"]) == (4, 1)
    assert track["agent"] == Privacy.baseline_name


ODD_ROWS = {
    "Seen at 2024-01-02T03:04:05 by the scanner": "Seen at [DATE]T[DATE] by the scanner",
    "Host 192.0.2.9 runs OS: Linux today": "Host [IP_ADDRESS] runs Linux today",
    "See http://x.test 192.0.2.3 was teh host": "See [URL] [IP_ADDRESS] was the host",
    "Mail from example now": "Mail from [URL] [URL] now",
}


@pytest.fixture
def odd(pytester):
    rows = [("source_text", "target_text"), *ODD_ROWS.items()]
    (pytester.path / "a.csv").write_text("\n".join(map(";".join, rows)))
    return pytester.path / "a.csv"


def test_a_tag_inside_a_word_and_a_dropped_word_are_aligned(odd):
    split, dropped, *_ = map(Privacy.model_validate, Privacy.from_dataset(odd))
    assert split.text == "Seen at {{DATE:2024-01-02}}T{{DATE:03:04:05}} by the scanner"
    assert dropped.marked("Host [IP_ADDRESS] runs OS: Linux today").score == 1
    assert dropped.marked("Host [IP_ADDRESS] runs today").score < 1


def test_no_row_is_earned_by_its_own_source_or_by_silence(odd):
    for item, source in zip(Privacy.from_dataset(odd), ODD_ROWS, strict=True):
        row = Privacy.model_validate(item)
        assert (row.marked(source).score, row.marked("").score) == (0, 0)


def test_the_published_answers_earn_full_marks(pytester, odd):
    project = Project(pytester)
    answer = f"{ODD_ROWS!r}[task.prompt.splitlines()[-1]]"
    project.write("mine.py", f"def agent(task, tools):\n    return {{'answer': {answer}}}")
    run = project.run("--soclab-dataset=a.csv", "--soclab-agent=mine:agent")
    track = run.card["tracks"]["privacy"]
    assert (track["score"], track["passed"], track["f2"]) == (100, 4, 1)
    assert track["unaligned_ids"] == ["BEN-cyberpii-0003"]


def test_the_spans_of_an_agent_that_crashes_count_as_missed(pytester):
    project = Project(pytester)
    project.write("mine.py", "def agent(task, tools):\n    raise RuntimeError")
    run = project.run("--soclab-track=privacy", "--soclab-agent=mine:agent", k="R09")
    track = run.card["tracks"]["privacy"]
    assert (track["missed"], track["recall"], track["score"]) == (2, 0, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{{NAME:Ada}}", "not one of the tags"), ("{{PERSON:Ada", "not closed"), ("", "no letter")],
)
def test_a_bad_mark_is_refused(text, cause):
    file = {"schema": 1, "id": "BEN-x-01", "track": "privacy", "title": "x", "steps": 1}
    with pytest.raises(ValueError, match=cause):
        Privacy.model_validate({**file, "difficulty": 1, "text": text})
