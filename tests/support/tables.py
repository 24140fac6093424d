"""Small tables for the tests of the event store."""

import hashlib
from datetime import UTC, datetime
from itertools import count

from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import File, Rows, Table, View
from pytest_soclab.telemetry.write import write_table

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)
EVENTS = [
    {
        "id": "E-1",
        "time": "2026-03-01T09:00:00Z",
        "org": "ours",
        "user": {"name": "ana", "type": "IAMUser", "key": "Sup3r+Secret/9"},
        "id.orig_h": "10.0.0.1",
        "tags": ["a", "b"],
        "resources": [{"arn": "r1", "n": 1}, {"arn": "r2"}],
        "note": "7",
    },
    {"id": "E-2", "time": "2026-03-01T10:00:00.250Z", "user": {"name": "bo", "type": "Role"}},
    {"id": "E-3", "time": "2026-03-01T11:00:00Z", "org": "theirs", "note": "their words"},
    {"id": "E-4", "time": "2026-03-01T13:00:00Z", "org": "ours", "note": "later words"},
    {"id": "E-409", "time": "2026-03-01T12:00:00Z", "org": "ours", "note": "8", "port": 445},
]

_keys = count()


def in_memory(rows, types=None):
    return Rows(f"tests {next(_keys)}", rows, types)


def on_disk(path, rows, time=None):
    write_table(rows, path, time=time)
    return File(path, hashlib.sha256(path.read_bytes()).hexdigest())


def view_of(source, secrets=(), **table):
    """The view that the tenant `ours` has of a table `events`."""
    table = {"id": "id", "time": "time", "tenant": "org"} | table
    return View((Table("events", source, **table),), NOW, "ours", frozenset(secrets))


def plain_view(source):
    return view_of(source, time=None, tenant=None)


def run(view, sql, parameters=(), offset=0, limit=50):
    return store().run(view, sql, parameters, offset=offset, limit=limit)


def column(view, sql):
    return [value for row in run(view, sql).rows for value in row.values()]
