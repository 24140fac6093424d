import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from tables import EVENTS, column, in_memory, on_disk, plain_view, run, view_of

from pytest_soclab.errors import FileError
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.store import Store, close_store, store
from pytest_soclab.telemetry.view import Rows

VIEW = view_of(in_memory(EVENTS))
ENDLESS = "SELECT count(*) FROM range(10000000) a, range(10000000) b WHERE a.range + b.range = 3"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")


def test_natural_sql_reaches_nested_and_dotted_fields():
    where = "user.name = ? AND \"id.orig_h\" = '10.0.0.1' AND id.orig_h LIKE '10.%'"
    assert run(VIEW, f"SELECT id, port FROM events WHERE {where}; -- é;", ["ana"]).rows == [
        {"id": "E-1", "port": None}
    ]


@pytest.mark.parametrize(
    ("offset", "limit", "ids"), [(0, 2, "E-1 E-2"), (2, 2, "E-409"), (9, 2, ""), (0, 0, "")]
)
def test_the_total_counts_all_pages(offset, limit, ids):
    page = run(VIEW, "SELECT id FROM events", offset=offset, limit=limit)
    assert ([row["id"] for row in page.rows], page.total) == (ids.split(), 3)


def test_pages_of_tied_rows_neither_repeat_nor_miss_one():
    view = plain_view(in_memory([{"id": f"E-{n}", "k": n * 7 % 3} for n in range(5000)]))
    pages = [run(view, "FROM events ORDER BY k", offset=n, limit=50) for n in range(0, 400, 50)]
    assert len({row["id"] for page in pages for row in page.rows}) == 400


def test_a_new_worker_gives_the_same_rows_in_the_same_order():
    view = plain_view(in_memory([{"id": f"E-{n}", "k": n * 31 % 97} for n in range(9000)]))
    queries = [
        "SELECT k, list(id)[:3], count(DISTINCT id) FROM events GROUP BY k",
        "SELECT DISTINCT k FROM events",
        "SELECT a.id, b.id FROM events a JOIN events b USING (k) ORDER BY k",
    ]
    first = [run(view, sql) for sql in queries]
    close_store()
    assert [run(view, sql) for sql in queries] == first


@pytest.mark.parametrize(
    "test",
    [
        "time > '{}'",
        "'{}' < e.time",
        "time BETWEEN '2020-01-01' AND '{}'",
        "time IN ('{}')",
        "time > TIMESTAMP '{}' - INTERVAL 1 HOUR",
    ],
)
def test_an_offset_that_would_be_ignored_is_refused(test):
    with pytest.raises(QueryError, match="TIMESTAMPTZ '2026-03-01T12:00:00-05:00'"):
        run(VIEW, f"FROM events e WHERE {test.format('2026-03-01T12:00:00-05:00')}")


@pytest.mark.parametrize(
    "time", ["TIMESTAMPTZ '2026-03-01T11:00:00+02:00'", "'2026-03-01T09:00:00+00:00'"]
)
def test_an_offset_that_is_applied_finds_its_row(time):
    view = view_of(in_memory([EVENTS[0] | {"time": "2026-03-01T09:00:00Z"}]))
    assert column(view, f"SELECT id FROM events WHERE time = {time}") == ["E-1"]


@pytest.mark.parametrize("test", ["seen > '{}'", "seen BETWEEN '{}' AND '2027'"])
def test_a_time_is_not_compared_with_a_text_letter_by_letter(test):
    view = view_of(in_memory([EVENTS[0] | {"seen": "2026-03-01T09:00:00Z"}]))
    query = f"SELECT id FROM events WHERE {test.format('2026-03-01 10:00:00')}"
    with pytest.raises(QueryError, match="letter by letter"):
        run(view, query)
    assert (
        column(view, query.replace("seen", "seen::TIMESTAMP").replace("2027", "2027-01-01")) == []
    )


def test_values_are_safe_in_json():
    sql = (
        "SELECT 'nan'::REAL a, 1.50 b, 2::HUGEINT << 100 c, 'a\\xFF'::BLOB d, DATE '2026-03-01' e,"
        " [TIMESTAMPTZ '2026-03-01 02:00+02'] f, {'x': NULL, 'y': MAP {1: 2}} g, 1 h, 2 h,"
        " -INTERVAL 1 HOUR i"
    )
    [row] = json.loads(json.dumps(run(VIEW, sql).rows, allow_nan=False))
    assert list(row.values()) == [
        *("NaN", 1.5, str(2 << 100), "a\\xff", "2026-03-01", ["2026-03-01T00:00:00Z"]),
        *({"y": {"1": 2}}, 1, 2, "-1:00:00"),
    ]


@pytest.mark.parametrize(
    ("sql", "note"),
    [
        ("SELECT repeat('x', 1000000)", "values were cut"),
        ("SELECT list(repeat('x ', 3000)) FROM range(5000)", "values were cut"),
        ("SELECT repeat('x', 7000) FROM range(50)", "reply is full"),
    ],
)
def test_a_reply_is_bounded_and_says_so(sql, note):
    page = run(VIEW, sql)
    assert note in page.note
    assert 0 < len(json.dumps(page.rows)) < 110_000


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("now()", "2026-03-01T12:00:00Z"),
        ("current_timestamp", "2026-03-01T12:00:00Z"),
        ("localtimestamp", "2026-03-01T12:00:00Z"),
        ("transaction_timestamp()", "2026-03-01T12:00:00Z"),
        ("ago(INTERVAL 1 HOUR)", "2026-03-01T11:00:00Z"),
        ("current_date", "2026-03-01"),
        ("today()", "2026-03-01"),
        ("current_time", "12:00:00"),
        ("localtime", "12:00:00"),
    ],
)
def test_the_present_is_the_views(sql, value):
    assert column(VIEW, f"SELECT {sql}") == [value]


@pytest.mark.parametrize(
    ("sql", "shown"),
    [
        ("SELECT * FROM events", "E-1 E-2 E-409"),
        ("SELECT note FROM events", ""),
        ("SELECT string_agg(id, ', ') FROM events", "E-1 E-2 E-409"),
        ("SELECT {'a': list(id)} FROM events WHERE port = 445", "E-409"),
        ("SELECT 'E-3' FROM events", ""),
        ("SELECT 'E-409' FROM events LIMIT 1", ""),
        ("SELECT 'see ' || 'E-409' FROM events", ""),
        ("SELECT 'E-' || '409' FROM events", ""),
        ("SELECT 'E-' || range FROM range(3), events", ""),
        ("SELECT id, 'E-409' FROM events WHERE id = 'E-1'", "E-1"),
        ("SELECT x FROM events, (VALUES ('E-409')) v(x)", ""),
        ("SELECT * FROM events WHERE id = 'E-409'", "E-409"),
        ("SELECT id, id = 'E-409' FROM events", "E-1 E-2 E-409"),
    ],
)
def test_shown_has_the_ids_that_came_from_rows(sql, shown):
    assert run(VIEW, sql).shown == {"events": shown.split()}


def test_an_id_from_a_parameter_or_off_the_page_is_not_shown():
    assert run(VIEW, "SELECT ? FROM events", ["E-409"]).shown == {"events": []}
    assert run(VIEW, "SELECT 'E-409'").shown == {}
    assert run(VIEW, "FROM events", limit=1).shown == {"events": ["E-1"]}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return on_disk(tmp_path_factory.mktemp("data") / "events.parquet", EVENTS, "time")


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "DROP VIEW events",
        "SELECT 1; SELECT 2",
        "SELECT 1) UNION (SELECT 2",
        "SET threads = 2",
        "EXPLAIN SELECT * FROM events",
        "PRAGMA database_list",
        "COPY events TO '{path}.csv'",
        "WITH gone AS (DELETE FROM events RETURNING *) FROM gone",
        "SHOW ALL TABLES",
        "FROM '{path}'",
        "DESCRIBE '{path}'",
        "FROM read_parquet('{path}')",
        'WITH "{path}" AS (FROM "{path}") FROM "{path}"',
        "SELECT (SELECT count(*) FROM read_text('{path}'))",
        "FROM range((SELECT count(*) FROM duckdb_views))",
        "FROM query('FROM duckdb_views')",
        "FROM source.rows0",
        "FROM information_schema.views",
        "WITH duckdb_views AS (FROM duckdb_views) FROM duckdb_views",
        "WITH rows0 AS (FROM rows0) FROM rows0",
        "SELECT pg_get_viewdef(1)",
        "SELECT current_setting('allowed_paths')",
        "SELECT 'allowed_paths'.current_setting()",
        "SELECT json_serialize_plan('FROM events')",
        "SELECT stats(note) FROM events",
        "SELECT random()",
        "SELECT uuid()",
        "SELECT system.main.now()",
        "SELECT age(time) FROM events",
        "FROM events USING SAMPLE 1",
        "FROM events TABLESAMPLE 50%",
        "SELECT " + "(" * 3000 + "1" + ")" * 3000 + " FROM \0",
        "SELECT ?",
    ],
    ids=lambda sql: sql[:40],
)
def test_a_query_that_reaches_beyond_the_view_is_refused(file, sql):
    view = view_of(file)
    with pytest.raises(QueryError) as caught:
        run(view, sql.format(path=file.path))
    if "{path}" not in sql:
        assert file.path.name not in str(caught.value)
    assert run(view, "FROM events").total == 3
    assert list(file.path.parent.iterdir()) == [file.path]


def test_each_volatile_function_is_refused():
    import duckdb

    volatile = "FROM duckdb_functions() SELECT DISTINCT function_name WHERE stability = 'VOLATILE'"
    for name in {name for (name,) in duckdb.connect().execute(volatile).fetchall()} - {"error"}:
        with pytest.raises(QueryError, match=f"The function {name} "):
            run(VIEW, f"SELECT {name}()")


@pytest.mark.parametrize(
    ("sql", "help"),
    [
        ("FROM event", "Did you mean 'events'"),
        ("SELECT nots FROM events", "nearest are: note"),
        ("SELECT e.nots FROM events e", "nearest are: note"),
        ("SELECT user.nam FROM events", "nearest are: user.name"),
        ("SELECT usr.name FROM events", "nearest are: user.name"),
        ("SELECT arn FROM events", "nearest are: resources.arn"),
        ("SELECT current_user FROM events", "Unknown field"),
        ("FROM events WHERE resources.arn = 'r1'", "list_contains"),
        ("FROM events WHERE tags = 'a'", "list_contains"),
        ("SELECT lowr(note) FROM events", "lower"),
        ("SELEC 1", "not valid SQL"),
    ],
)
def test_an_error_says_what_to_write(sql, help):
    with pytest.raises(QueryError, match=help):
        run(VIEW, sql)


def test_a_query_that_runs_too_long_is_stopped_and_the_next_works():
    hasty = Store(seconds=1)
    with pytest.raises(QueryError, match="stopped after 1 seconds"):
        hasty.run(VIEW, ENDLESS, offset=0, limit=1)
    assert hasty.run(VIEW, "FROM events", offset=0, limit=1).total == 3
    hasty.close()


@linux
def test_a_query_that_takes_too_much_memory_is_stopped_and_the_next_works():
    with pytest.raises(QueryError, match="more than 1 GB"):
        run(VIEW, "SELECT len(range(200000000))")
    assert run(VIEW, "FROM events").total == 3


def test_records_come_in_the_order_asked_without_absent_ones():
    assert store().records(VIEW, "events", ["E-2", "E-3", "no", "E-1"]) == [EVENTS[1], EVENTS[0]]
    assert store().records(VIEW, "events", ["E-1", "E-409"], ["user.name", "resources.n"]) == [
        {"id": "E-1", "user": {"name": "ana"}, "resources": [{"n": 1}]},
        {"id": "E-409"},
    ]


def test_describe_gives_the_visible_rows_and_their_fields():
    [table] = store().describe(VIEW, "events", containing="T")
    assert (table["rows"], table["first"]) == (3, "2026-03-01T09:00:00Z")
    assert table["last"] == "2026-03-01T12:00:00Z"
    assert table["fields"][0] == {"name": "time", "type": "time", "example": table["first"]}
    assert {"name": "tags", "type": "list of text", "example": "a"} in table["fields"]
    with pytest.raises(QueryError, match="Did you mean 'events'"):
        store().describe(VIEW, "event")


def test_the_overview_keeps_the_fullest_fields_and_counts_the_rest():
    rows = [{"id": "1", **{f"f{n}": n for n in range(99)}}, {"id": "2", "f98": 1}]
    [table] = store().describe(plain_view(in_memory(rows)))
    assert (len(table["fields"]), table["more_fields"]) == (40, 60)
    assert table["fields"][-1]["name"] == "f98"


def test_rows_are_sent_once_for_a_key_and_dropped_when_long_unused():
    first, same_key = (plain_view(Rows("once", [{"id": id}])) for id in ("first", "again"))
    run(first, "SELECT 1")
    assert column(same_key, "FROM events") == ["first"]
    for _ in range(20):
        run(plain_view(in_memory([])), "SELECT 1")
    assert column(same_key, "FROM events") == ["again"]


def test_a_changed_or_missing_file_is_not_the_querys_fault(tmp_path):
    file = on_disk(tmp_path / "t.parquet", EVENTS, "time")
    assert run(view_of(file), "FROM events").total == 3
    changed = on_disk(file.path, EVENTS[:1], "time")
    with pytest.raises(FileError, match="has changed"):
        run(view_of(file), "FROM events")
    assert run(view_of(changed), "FROM events").total == 1
    with pytest.raises(FileError, match="cannot be read"):
        run(view_of(replace(file, path=tmp_path / "gone")), "FROM events")


CALLER = """
import os, sys, threading
from datetime import datetime
from pathlib import Path
import pytest_soclab.telemetry.kql, pytest_soclab.telemetry.write
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import View

def ask(sql):
    return store().run(View((), datetime(2026, 1, 1)), sql, offset=0, limit=1).rows

ask("SELECT 1")
assert "duckdb" not in sys.modules
if not os.fork():
    assert ask("SELECT 2 n") == [{"n": 2}]
    sys.exit()
assert os.wait()[1] == 0
print(Path(f"/proc/self/task/{os.getpid()}/children").read_text(), flush=True)
ask(sys.argv[1])
"""


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@linux
@pytest.mark.parametrize("killed", [False, True])
def test_the_worker_ends_with_its_caller_which_never_loads_duckdb(killed):
    words = [sys.executable, "-c", CALLER, ENDLESS if killed else "SELECT 1"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as caller:
        worker = int(caller.stdout.readline())
        if killed:
            time.sleep(0.2)
            caller.kill()
    deadline = time.monotonic() + 10
    while running(worker) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not running(worker)
    assert caller.returncode == (-9 if killed else 0)
