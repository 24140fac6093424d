import random

import pytest
from tables import EVENTS, column, in_memory, on_disk, plain_view, run

from pytest_soclab.errors import FileError
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.write import write_table


def numbered(records):
    return [{"id": f"E-{n}", **record} for n, record in enumerate(records)]


def read_back(source, records):
    return store().records(plain_view(source), "events", [record["id"] for record in records])


ODD = numbered(
    [
        {"mixed": "text", "Name": "upper", "name": "lower", "empty": {}, "none": []},
        {"mixed": {"a": 1, "A": 2}, "a.b": "dotted", "a": {"b": "nested"}},
        {"mixed": ["x", {"y": [[1], []]}, None], "": "no key", "_value": 1, "name~2": "own"},
        {"o": {"_value": "v"}, "p": {"_rest": "{}", "_list": [1]}, "q\"'": "a\0b\U0001f600"},
        {"big": 2**63 - 1, "half": 0.1, "yes": False, "looks": "2026-03-01T00:00:00Z"},
    ]
)


def test_records_come_back_as_they_were(tmp_path):
    assert read_back(on_disk(tmp_path / "a [1]*'.parquet", ODD), ODD) == ODD
    assert read_back(in_memory(ODD), ODD) == ODD
    assert run(plain_view(in_memory(ODD)), "SELECT * FROM events").rows == ODD


def test_what_no_column_type_holds_is_kept_as_text(tmp_path):
    records = numbered(
        [
            {"huge": 10**40, "wide": 2**53 + 1, "either": 5, "s": "a\ud800", "k\0\udc00": 1},
            {"huge": 1, "wide": 0.5, "either": "five"},
        ]
    )
    assert read_back(on_disk(tmp_path / "t.parquet", records), records) == numbered(
        [
            {"huge": str(10**40), "wide": str(2**53 + 1), "either": "5", "s": "a\\ud800"}
            | {"k\\x00\\udc00": 1},
            {"huge": "1", "wide": "0.5", "either": "five"},
        ]
    )


def test_keys_beyond_the_most_columns_are_kept(tmp_path):
    records = numbered([{"by_hash": {f"k{n}": n for n in range(1100)}}])
    assert read_back(on_disk(tmp_path / "t.parquet", records), records) == records


@pytest.mark.parametrize("seed", range(5))
def test_random_records_come_back_and_each_field_reaches_its_values(seed):
    dice = random.Random(seed)

    def value(depth):
        kind = dice.randrange(3) if depth else 0
        if kind == 1:
            return [value(depth - 1) for _ in range(dice.randrange(3))]
        return an_object(depth - 1) if kind else f"v{dice.randrange(10**6)}"

    def an_object(depth):
        keys = dice.sample(["a", "A", "b", "a.b", "_list", "b~2"], dice.randrange(3))
        return {key: value(depth) for key in keys}

    def leaves(item, path):
        if isinstance(item, str):
            return [(".".join(path), item)]
        if isinstance(item, list):
            return [leaf for inner in item for leaf in leaves(inner, path)]
        return [leaf for key, inner in item.items() for leaf in leaves(inner, [*path, key])]

    records = numbered([an_object(3) for _ in range(25)])
    view = plain_view(in_memory(records))
    assert run(view, "FROM events").rows == records
    schema, reached = store().schemas(view)["events"], []
    for name, field in schema.fields.items():
        each = f"unnest({field.sql})" if field.many else field.sql
        reached += [(name, v) for v in column(view, f"SELECT {each} AS v FROM events") if v]
    assert sorted(reached) == sorted(leaves(records, []))
    words = " ".join(column(view, f"SELECT {schema.all_text} AS t FROM events")).split()
    assert sorted(words) == sorted(text for _, text in reached)


def test_a_field_is_read_by_its_own_spelling():
    view = plain_view(in_memory(ODD))
    assert run(view, "SELECT 'é' AS e, name, Name FROM events WHERE name = 'lower'").rows == [
        {"e": "é", "name": "lower", "Name": "upper"}
    ]
    assert column(view, "SELECT e.mixed.A FROM events e WHERE mixed.a = 1") == [2]


def test_the_same_records_give_the_same_bytes(tmp_path):
    first, second = (on_disk(tmp_path / name, iter(EVENTS), "time") for name in "ab")
    assert first.sha256 == second.sha256
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_a_bad_time_is_an_error_and_leaves_no_file(tmp_path):
    with pytest.raises(FileError, match="yesterday"):
        write_table([{"time": "yesterday"}], tmp_path / "t.parquet", time="time")
    assert not list(tmp_path.iterdir())
