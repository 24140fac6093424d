import sys

import pytest
from tables import EVENTS, NOW, column, in_memory, plain_view, view_of

from pytest_soclab.telemetry.kql import kql_to_sql
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.store import store

VIEW = view_of(in_memory(EVENTS))


def answer(kql, view=VIEW):
    return column(view, kql_to_sql(kql, store().schemas(view), NOW))


@pytest.mark.parametrize(
    ("condition", "ids"),
    [
        ('user.type == "IAMUser"', "E-1"),
        ('user.type != "IAMUser"', "E-2 E-409"),
        ("user['name'] in~ ('ANA', 'Bo')", "E-1 E-2"),
        ("isempty(user.name)", "E-409"),
        ('id.orig_h == "10.0.0.1"', "E-1"),
        ("['id.orig_h'] startswith '10.'", "E-1"),
        ('resources[1].arn == "r2"', "E-1"),
        ("resources[0].n > 0", "E-1"),
        ('tags has "b"', "E-1"),
        ('user has "ana"', "E-1"),
        ('user contains "bo"', "E-2"),
        ('user has "key" and user.name == "ana"', "E-1"),
        ('user has "key"', "E-1"),
        ("array_length(tags) == 2", "E-1"),
        ("isnotempty(tags)", "E-1"),
        ("set_has_element(tags, 'a')", "E-1"),
        ("['time'] > ago(150m)", "E-2 E-409"),
        ("note != '$kqlnow' and port between (400 .. 500)", "E-409"),
    ],
)
def test_a_condition_finds_its_rows(condition, ids):
    assert answer(f"events | where {condition} | project id") == ids.split()


@pytest.mark.parametrize("field", ["error", "call.error"])
@pytest.mark.parametrize(
    ("test", "ids"), [('{} == ""', "b c"), ('{} != ""', "a"), ('"" != {}', "a")]
)
def test_a_missing_text_equals_the_empty_one(field, test, ids):
    errors = {"a": {"error": "denied"}, "b": {"error": ""}, "c": {}}
    view = plain_view(in_memory([{"id": id, "call": each, **each} for id, each in errors.items()]))
    assert answer(f"events | where {test.format(field)} | project id", view) == ids.split()


def test_a_nested_field_is_reached_without_turning_its_object_into_json():
    sql = kql_to_sql('events | where user.type == "Role"', store().schemas(VIEW), NOW)
    assert "json" not in sql


def test_pipelines_project_group_and_join_nested_fields():
    assert answer("events | take 1 | project user.name") == ["ana"]
    assert answer("events | summarize count() by tostring(user.type) | top 1 by user_type") == [
        "Role",
        1,
    ]
    joined = "events | join kind=inner (events) on id | where user1.name == 'bo' | project id"
    assert answer(joined) == ["E-2"]


def test_a_list_is_expanded():
    assert answer("events | take 1 | mv-expand tags | project tags") == ["a", "b"]
    assert answer("events | take 1 | mv-expand r = resources | project r.arn") == ["r1", "r2"]


def test_a_column_that_the_query_replaced_is_not_taken_for_the_field():
    assert answer("""events | take 1 | extend user = dynamic({"x": "y"}) | project user.x""") == [
        "y"
    ]


def test_names_that_differ_in_case_are_told_apart():
    view = plain_view(in_memory([{"id": "1", "Pid": 1}, {"id": "2", "PID": 2}]))
    assert answer("events | where PID == 2 | project id, PID", view) == ["2", 2]
    assert answer("events | where Pid == 1 | project id, Pid", view) == ["1", 1]


@pytest.mark.parametrize(
    ("kql", "help"),
    [
        ("events | where user.typ == 'x'", "nearest are: user.type"),
        ("events | where nots == 'x'", "nearest are: note"),
        ("event | take 1", "events"),
        ("search 'x'", "lucene"),
        ("events | where", "cannot be run"),
        (".drop table events", "cannot be run"),
        ("events | extend r = rand()", "differ each time|cannot be run"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_says_what_to_write(kql, help):
    with pytest.raises(QueryError, match=help):
        answer(kql)


def test_without_the_extra_the_other_languages_are_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb_kql", None)
    with pytest.raises(QueryError, match=r"pytest-soclab\[kql\].*sql, lucene"):
        answer("events")
