from pathlib import Path

import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.files.yamlfile import parse, read

PATH = Path("file.yaml")


def test_values_stay_as_their_author_saw_them():
    data = parse(PATH, b"[NO, 22:22, 010, 1.10, 2024-01-02, 1.5, -3, true, null, '7']").data
    assert data == ["NO", "22:22", "010", "1.10", "2024-01-02", 1.5, -3, True, None, "7"]


def test_own_keys_win_over_merged_ones():
    assert parse(PATH, b"a: &a {x: 1, y: 1}\nb: {x: 2, <<: *a}").data["b"] == {"x": 2, "y": 1}


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (b"a: 1\na: 2", ":2: duplicate key"),
        (b"a:\n\t- 1", ":2: not valid YAML"),
        (b"a: 1\nb: caf\xe9 x", ":2: .*UTF-8"),
        (b"a: 1\n---\nb: 2", ":2: a second document"),
        (b"a: !!python/name:os.getcwd", ":1: the tag"),
        (b"a: &a [*a]", ":1: .*no anchor"),
        (b"a: {{name}}", ":1: a key must be text"),
        pytest.param(b"[" * 60 + b"]" * 60, ":1: nested deeper", id="deep"),
    ],
)
def test_a_file_that_cannot_be_parsed_names_its_line(raw, expected):
    with pytest.raises(FileError, match=expected):
        parse(PATH, raw)


def test_aliases_cannot_expand_without_bound():
    rows = ["k0: &k0 [x]", *(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]" for n in range(9))]
    with pytest.raises(FileError, match="aliases expand"):
        parse(PATH, "\n".join(rows).encode())


def test_a_missing_file_is_reported(tmp_path):
    with pytest.raises(FileError, match="cannot be read"):
        read(tmp_path / "gone.yaml")


@pytest.mark.parametrize(("text", "line"), [("```yaml\na: 1\n```\n", 1), ("a: 1\n```\n", 2)])
def test_a_code_fence_is_named(text, line):
    with pytest.raises(FileError, match=f":{line}: not valid YAML: a code fence"):
        parse(PATH, text.encode())


@pytest.mark.parametrize("big", ['"%s"', "{? %s : 1}"])
def test_aliases_of_a_long_text_are_bounded_too(big):
    text = f"a: &a {big % ('x' * 100_000)}\nb: [{'*a, ' * 1000}]\n"
    with pytest.raises(FileError, match=r":2: aliases expand past the limit of .* characters"):
        parse(PATH, text.encode())


MANY = {
    "flow list": "[" + "1, " * 200 + "]",
    "block list": "- a\n" * 200,
    "mapping": "".join(f"k{n}: 1\n" for n in range(200)),
    "nested lists": "tags: [" + "[1, 2], " * 100 + "]",
    "list of resources": "resources: {event: [" + "{}, " * 200 + "]}",
    "one resource": "resources: {event: {E1: {seen: [" + "1, " * 200 + "]}}}",
    "not resources": "resources: {event: {" + "".join(f"E{n}: 1, " for n in range(200)) + "}}",
}


@pytest.mark.parametrize("form", MANY)
def test_reading_stops_at_the_limit_on_values(tmp_path, monkeypatch, form):
    monkeypatch.setattr("pytest_soclab.files.yamlfile.MAX_VALUES", 100)
    (tmp_path / "a.yaml").write_text(MANY[form] + "\n]never reached")
    with pytest.raises(FileError, match=r"a\.yaml:\d+: has more than the limit of 100 values"):
        read(tmp_path / "a.yaml")


@pytest.mark.parametrize("form", ["%s", "setup: {%s}"])
def test_resources_do_not_count_towards_the_limit(form):
    events = "".join(f"E{n}: {{ports: [1, 2]}}, " for n in range(200))
    data = parse(PATH, (form % f"resources: {{event: {{{events}}}}}").encode(), limit=100).data
    assert len(data.get("setup", data)["resources"]["event"]) == 200


def test_the_bytes_that_a_run_stored_have_no_limit_on_values(monkeypatch):
    monkeypatch.setattr("pytest_soclab.files.yamlfile.MAX_VALUES", 100)
    assert parse(PATH, MANY["flow list"].encode()).data == [1] * 200
