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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_bad_byte_is_refused_at_its_line(encoding):
    with pytest.raises(FileError, match=":3: is not UTF-8"):
        textfile.decode(PATH, "a\n\n".encode(encoding) + b"\xe9")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"a": {"a": "\\"a\\": NaN"},\n"\\u0061": 2}', "file: duplicate key 'a'"),
        ('{"a": [0, {"b": {"c": 1, "c": 1}}]}', r"file: a\[1\]\.b: duplicate key 'c'"),
        ("[1,\nNaN]", r"file: \[1\]: NaN is not a number"),
        ('{"a": -1e999}', "file: a: -Infinity is not a number"),
        ("[1]\n```", ":2: .*a comment or a code fence"),
        ("[1,\n// two\n2]", ":2: .*a comment or a code fence"),
        ("\n", ":2: .*the file is empty"),
        pytest.param("[1,\n" + "9" * 5000 + "]", r"file: \[1\]: .*too long", id="long"),
        pytest.param('{"a":' + "[" * 100 + "]" * 100 + "}", r"file: a\[0\].*too deeply", id="deep"),
        pytest.param("[" * 100_000, "file: is nested too deeply", id="deeper"),
    ],
)
def test_json_with_no_single_meaning_is_refused_at_its_place(text, error):
    with pytest.raises(FileError, match=error):
        jsonfile.parse(PATH, text)


@pytest.mark.parametrize("cell", ['"Forget me" left it', '"Never closed', '"a" and "b"', '""x'])
def test_a_cell_of_plain_tsv_may_start_with_a_quote(cell):
    text = f'Description\tGT\n{cell}\tA\n"two\nlines ""x"""\tB\n'
    assert list(tablefile.find(PATH, text, ["Description", "GT"]).rows()) == [
        (2, {"Description": cell, "GT": "A"}),
        (3, {"Description": 'two\nlines "x"', "GT": "B"}),
    ]


def test_a_quoted_column_name_may_hold_the_separator():
    table = tablefile.find(PATH, '"Notes, mine",Description,GT\nn,d,A\n', ["Description", "GT"])
    assert list(table.rows()) == [(2, {"Notes, mine": "n", "Description": "d", "GT": "A"})]


def test_one_very_long_line_is_no_table():
    assert tablefile.find(PATH, "x" * 200_000, ["Description", "GT"]) is None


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


@pytest.mark.parametrize(("amount", "above"), [(10, True), (2, False), ("10.50", True)])
def test_a_padded_bound_is_compared_as_a_number(amount, above):
    condition = yamlfile.parse(PATH, b"amount: {gte: 9.50}").data
    require_comparable("amount", condition["amount"], amount)
    assert holds(condition, {"amount": amount}) is above


def test_a_padded_field_is_not_compared_with_a_number_in_silence():
    with pytest.raises(ValueError, match=r"Write it as 10\.5 "):
        require_comparable("amount", {"gte": 9.5}, "10.50")
