from pathlib import Path

import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.files import jsonfile, tablefile, textfile, yamlfile
from pytest_soclab.formats.conditions import holds, require_comparable

PATH = Path("file")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_text_is_the_same_however_it_was_saved(encoding, ending):
    assert textfile.decode(PATH, f"a{ending}café".encode(encoding)) == "a\ncafé"


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(textfile.MAX_BYTES + 1)
    with pytest.raises(FileError, match="limit of 64 MiB"):
        textfile.read(tmp_path / "big")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: \u201ctext\u201d", "curly quotes"),
        ("a:\n\u00a0\u00a0b: 1", "special space"),
        ("a: éééééé\nb: \x1b\nc: 1\nd: 1", r"control character U\+001B"),
    ],
)
def test_what_only_looks_like_yaml_is_refused_at_its_line(text, cause):
    with pytest.raises(FileError, match=f":2: .*{cause}"):
        yamlfile.parse(PATH, text.encode("utf-16"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": {"a": "\\"a\\": NaN"},\n"\\u0061": 2}', "duplicate key 'a'"),
        ("[1,\nNaN]", "NaN is not a number"),
        ("[1]\n```", "a comment or a code fence"),
        ("[1,\n// two\n2]", "a comment or a code fence"),
        ("\n", "the file is empty"),
        pytest.param("[1,\n" + "9" * 5000 + "]", "too long", id="long"),
        pytest.param("\n" + "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_json_with_no_single_meaning_is_refused_at_its_line(text, cause):
    with pytest.raises(FileError, match=f":2: .*{cause}"):
        jsonfile.parse(PATH, text)


@pytest.mark.parametrize("separator", "\t;,|")
def test_a_table_is_found_below_its_title(separator):
    text = 'Export\n\n gt ;"Description";\n;;\nA;"x\ny";\nB;z\n'.replace(";", separator)
    assert list(tablefile.find(PATH, text, ["Description", "GT"]).rows()) == [
        (5, {"GT": "A", "Description": "x\ny"}),
        (7, {"GT": "B", "Description": "z"}),
    ]


def test_a_space_after_each_separator_does_not_undo_quotes():
    table = tablefile.find(PATH, 'GT, Description\nA, "say ""x"""\n', ["Description", "GT"])
    assert list(table.rows()) == [(2, {"GT": "A", "Description": 'say "x"'})]


def test_a_trailing_comma_is_named():
    with pytest.raises(FileError, match=r":1: .*comma"):
        jsonfile.parse(PATH, "[1,]")


@pytest.mark.parametrize(
    ("place", "line"),
    [((), 2), (("b", 1), 4), (("b", 1, "a"), 5), (("b", 7), 3), (("a", 0), 2), (("b", 0, 0), 3)],
)
def test_a_place_in_json_has_the_line_of_its_deepest_part(place, line):
    assert jsonfile.line('\n{"a": "[\\"b\\":",\n"b" : [[],\n{\n"a": 1}]}', place) == line


@pytest.mark.parametrize(("amount", "above"), [(10, True), (2, False), ("10.50", True)])
def test_a_padded_bound_is_compared_as_a_number(amount, above):
    condition = yamlfile.parse(PATH, b"amount: {gte: 9.50}").data
    require_comparable("amount", condition["amount"], amount)
    assert holds(condition, {"amount": amount}) is above


def test_a_padded_field_is_not_compared_with_a_number_in_silence():
    with pytest.raises(ValueError, match=r"Write it as 10\.5 "):
        require_comparable("amount", {"gte": 9.5}, "10.50")
