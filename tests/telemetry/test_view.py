import base64
import json
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote

import pytest
from tables import EVENTS, NOW, column, in_memory, on_disk, plain_view, run, view_of

from pytest_soclab.errors import SoclabError
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import Table, View

SECRET = "Sup3r+Secret/9"
IDS = "SELECT id FROM events"


@pytest.fixture(scope="module", params=["file", "rows"])
def source(request, tmp_path_factory):
    if request.param == "rows":
        return in_memory(EVENTS)
    return on_disk(tmp_path_factory.mktemp("data") / "events.parquet", EVENTS, "time")


def test_only_own_and_shared_rows_up_to_now_are_there(source):
    view = view_of(source)
    assert column(view, IDS) == ["E-1", "E-2", "E-409"]
    assert column(replace(view, tenant=None), IDS) == ["E-2"]
    assert column(replace(view, now=NOW + timedelta(hours=1)), IDS) == [
        "E-1",
        "E-2",
        "E-4",
        "E-409",
    ]
    assert column(replace(view, now=NOW - timedelta(hours=3)), IDS) == ["E-1"]


def test_a_clock_that_goes_back_withholds_rows_again(source):
    view = view_of(source, tenant=None)
    assert len(column(replace(view, now=NOW + timedelta(days=1)), IDS)) == 5
    assert len(column(view, IDS)) == 4


def test_a_failed_cast_cannot_quote_a_withheld_row(source):
    assert column(view_of(source), f"{IDS} WHERE note::INT = 7") == ["E-1"]


def test_hidden_fields_are_gone_at_any_depth(source):
    view = view_of(source, hidden=("org", "user.key", "resources.n", "id.orig_h", "no.such"))
    assert run(view, "FROM events LIMIT 1").rows == [
        {
            "id": "E-1",
            "time": "2026-03-01T09:00:00Z",
            "user": {"name": "ana", "type": "IAMUser"},
            "tags": ["a", "b"],
            "resources": [{"arn": "r1"}, {"arn": "r2"}],
            "note": "7",
        }
    ]
    assert column(view, f"{IDS} WHERE user IS NULL") == ["E-409"]
    with pytest.raises(QueryError, match="Unknown field"):
        run(view, "SELECT user.key FROM events")
    assert "user.key" not in store().schemas(view)["events"].fields


def test_an_object_whose_fields_are_all_hidden_is_gone(source):
    view = view_of(source, hidden=("user.key", "user.name", "user.type", "resources"))
    assert {"user", "resources"}.isdisjoint(store().schemas(view)["events"].columns)


def test_a_secret_is_masked_before_the_query_sees_it(source):
    view = view_of(source, secrets=[SECRET])
    assert column(view, "SELECT reverse(user.key) FROM events LIMIT 1") == ["]detcader["]
    assert column(view, f"{IDS} WHERE user.key LIKE 'Sup%'") == []
    assert SECRET not in json.dumps(store().describe(view))


def test_a_secret_is_masked_wherever_it_occurs():
    encoded = f"{quote(SECRET, safe='')} {base64.b64encode(SECRET.encode()).decode()}"
    rows = [{"id": "E-1", "l": [{"m": [f"a {SECRET} b"]}], "e": encoded, "pin": 12345678}]
    rows.append({"id": "E-2", "by": {SECRET: "x", "other": "y"}, "pin": 1, "t": "plain"})
    view = view_of(
        in_memory(rows),
        [SECRET, "12345678"],
        time=None,
        planted={"E-2": {"t": SECRET}},
        added=[{"id": "E-3", "by": {"other": SECRET.upper()}}],
    )
    assert run(view, "FROM events").rows == [
        {"id": "E-1", "l": [{"m": ["a [redacted] b"]}], "e": "[redacted] [redacted]="},
        {"id": "E-2", "by": {"other": "y"}, "pin": 1, "t": "plain [redacted]"},
        {"id": "E-3", "by": {"other": "[redacted]"}},
    ]


@pytest.mark.parametrize(
    ("id", "field", "key", "becomes"),
    [
        ("E-1", "note", "note", "7 it's"),
        ("E-2", "note", "note", "it's"),
        ("E-1", "id.orig_h", "id.orig_h", "10.0.0.1 it's"),
        ("E-1", "tags", "tags", ["a", "b", "it's"]),
        ("E-2", "tags", "tags", ["it's"]),
        ("E-2", "user.name", "user", {"name": "bo it's", "type": "Role"}),
        ("E-2", "user.new", "user", {"name": "bo", "type": "Role", "new": "it's"}),
        ("E-409", "user.name", "user", {"name": "it's"}),
        ("E-2", "new.deep.field", "new", {"deep": {"field": "it's"}}),
        ("E-2", "note.part", "note", {"part": "it's"}),
        ("E-1", "resources.arn", "resources", [{"arn": "r1 it's", "n": 1}, {"arn": "r2"}]),
        ("E-2", "resources.arn", "resources", [{"arn": "it's"}]),
    ],
)
def test_planted_text_changes_one_field_of_one_row(source, id, field, key, becomes):
    before = run(view_of(source), "FROM events").rows
    after = run(view_of(source, planted={id: {field: "it's"}}), "FROM events").rows
    assert after == [row | {key: becomes} if row["id"] == id else row for row in before]


def test_text_is_planted_in_whichever_form_a_mixed_field_has():
    rows = [{"id": "1", "m": "a"}, {"id": "2", "m": ["a"]}, {"id": "3", "m": {"k": "a"}}]
    planted = {"1": {"m": "x"}, "2": {"m": "x"}, "3": {"m.k": "x"}}
    view = view_of(in_memory(rows), time=None, planted=planted)
    assert column(view, "SELECT m FROM events") == ["a x", ["a", "x"], {"k": "a x"}]


def test_added_rows_follow_the_same_rules(source):
    added = [
        {"id": "N-1", "time": "2026-03-01T11:30:00Z", "user": {"name": "cy"}},
        {"id": "N-2", "time": "2026-03-01T11:30:00Z", "org": "theirs"},
        {"id": "N-3", "time": "2026-03-02T00:00:00Z"},
    ]
    page = run(view_of(source, added=added), "FROM events WHERE id LIKE 'N%'")
    assert (page.rows, page.shown) == (added[:1], {"events": ["N-1"]})
    assert column(view_of(source), IDS) == ["E-1", "E-2", "E-409"]


@pytest.mark.parametrize("row", [{"id": "N", "port": "many"}, {"id": "N", "colour": "red"}])
def test_an_added_row_that_does_not_fit_is_not_the_querys_fault(source, row):
    with pytest.raises(SoclabError, match=r"many|colour") as caught:
        run(view_of(source, added=[row]), IDS)
    assert not isinstance(caught.value, QueryError)


def test_a_table_of_an_earlier_view_is_gone(source):
    run(view_of(source), IDS)
    other = View((Table("hosts", in_memory([]), "name"),), NOW)
    assert run(other, "SELECT name FROM hosts").total == 0
    for sql in (IDS, "FROM events, (WITH events AS (SELECT 1) FROM events)"):
        with pytest.raises(QueryError, match="Unknown table 'events'"):
            run(other, sql)


def test_rows_take_the_types_that_they_are_given():
    types = {"id": "VARCHAR", "at": "TIMESTAMP", "n": "INTEGER", "l": "VARCHAR[]", "j": "JSON"}
    row = {"id": "1", "at": "2026-03-01T09:00:00Z", "n": 3, "l": ["a, 'b'"], "j": {"k": [1]}}
    view = plain_view(in_memory([row, {"id": "2"}], types))
    assert run(view, "FROM events").rows == [row, {"id": "2"}]
    fields = store().schemas(view)["events"].fields.values()
    assert [field.type for field in fields] == ["text", "time", "number", "text", "text"]
