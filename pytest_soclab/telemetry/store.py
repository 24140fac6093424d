"""Answers queries on a view's tables, in a worker process that can be killed.

A query is untrusted. Whatever it does, it gets a page or a QueryError, and the next one works.
"""

import atexit
import hashlib
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.telemetry.messages import NARROW_IT, SECONDS, TOO_BIG, Load
from pytest_soclab.telemetry.process import Worker, WorkerEnded, WorkerLate, WorkerTooBig
from pytest_soclab.telemetry.schema import Field, QueryError, Schema
from pytest_soclab.telemetry.shape import Shape, Survey, rows_text, with_time
from pytest_soclab.telemetry.view import File, Row, Rows, Table, View

_SECONDS_TO_LOAD = 300.0
_SPARE_SOURCES = 16
_NO_SOURCE = Rows("", ())


@dataclass(frozen=True)
class Page:
    """`total` counts the rows before the page was cut, and `note` says what else was cut.

    `shown` has, for each table that the query reads, the ids of its rows that are on the page.
    """

    rows: list[dict[str, Any]]
    total: int
    note: str | None
    shown: dict[str, list[str]]


class Store:
    def __init__(self, seconds: float = SECONDS) -> None:
        self._seconds = seconds
        self._lock = threading.Lock()
        self._worker: Worker | None = None

    def schemas(self, view: View) -> dict[str, Schema]:
        schemas = {}
        for schema in self._ask(view, "schemas"):
            fields = {name: Field(**field) for name, field in schema["fields"].items()}
            parts = {"fields": fields, "columns": tuple(schema["columns"])}
            schemas[schema["table"]] = Schema(**schema | parts)
        return {table.name: schemas[table.name] for table in view.tables}

    def run(
        self, view: View, sql: str, parameters: Sequence[Any] = (), *, offset: int, limit: int
    ) -> Page:
        return Page(**self._ask(view, "run", sql, list(parameters), offset, limit))

    def records(
        self, view: View, table: str, ids: Sequence[str], fields: Sequence[str] | None = None
    ) -> list[Row]:
        """The visible rows with these ids, in their order. With `fields`, only those and the id.

        Rows keep their nesting: the field `a.b` is given as `{"a": {"b": ...}}`.
        """
        wanted = None if fields is None else list(fields)
        return list(self._ask(view, "records", table, list(ids), wanted))

    def describe(
        self, view: View, table: str | None = None, containing: str | None = None
    ) -> list[dict[str, Any]]:
        """Each table's `name`, `description`, `rows`, `first` and `last` time, and `fields`.

        Only the most filled fields are listed, and `more_fields` counts the others.
        """
        descriptions = {each.name: each.description for each in view.tables}
        return list(self._ask(view, "describe", descriptions, table, containing))

    def translated(self, kql: str, schemas: Mapping[str, Schema], now: datetime) -> str:
        return str(self._ask(None, "kql", kql, dict(schemas), now))

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def after_fork(self) -> None:
        """The worker is the parent's. This process starts its own when it needs one."""
        if self._worker:
            self._worker.disown()
        self._lock, self._worker = threading.Lock(), None

    def _ask(self, view: View | None, name: str, *arguments: Any) -> Any:
        with self._lock:
            worker = self._prepared(view) if view else self._worker_for(set())
            try:
                reply = worker.ask(self._seconds, name, *arguments)
            except WorkerLate:
                limit = f"{self._seconds:g} seconds"
                raise QueryError(f"The query was stopped after {limit}. {NARROW_IT}") from None
            except WorkerTooBig:
                raise QueryError(TOO_BIG) from None
            except WorkerEnded:
                if name != "run":
                    raise SoclabError("the process that answers queries has ended") from None
                raise QueryError(f"The query made the database fail. {NARROW_IT}") from None
            if "broken" in reply:
                worker.close()
                raise SoclabError(f"the telemetry cannot be read: {reply['broken']}")
        if "invalid" in reply:
            raise QueryError(reply["invalid"])
        return reply["result"]

    def _prepared(self, view: View) -> Worker:
        """The worker, with the view's tables as its only public ones."""
        keys = {table.name: _key(table) for table in view.tables}
        worker = self._worker_for(
            {_verified(t.source) for t in view.tables if isinstance(t.source, File)}
        )
        new = {keys[t.name]: t for t in view.tables if keys[t.name] not in worker.keys}
        loads = [_load(key, table) for key, table in new.items()]
        drops = [key for key in worker.keys if key not in keys.values()][:-_SPARE_SOURCES]
        bare = replace(view, tables=tuple(map(_bare, view.tables)))
        try:
            reply = worker.ask(_SECONDS_TO_LOAD, "prepare", drops, loads, bare, keys)
        except WorkerEnded:
            raise SoclabError("the process that answers queries could not load the data") from None
        if "result" not in reply:
            worker.close()
            cause = reply.get("broken", "it needs too much memory")
            raise SoclabError(f"the telemetry cannot be loaded: {cause}")
        # The keys stay in the order of their last use.
        for key in (*drops, *keys.values()):
            worker.keys.pop(key, None)
        worker.keys |= dict.fromkeys(keys.values())
        return worker

    def _worker_for(self, files: set[Path]) -> Worker:
        """A worker is locked to its files when it starts, so a new file takes a new worker."""
        worker = self._worker
        if worker is None or not worker.alive or not files <= worker.files:
            self.close()
            known = {file for file in worker.files if file.exists()} if worker else set()
            worker = self._worker = Worker(files | known)
        return worker


def _key(table: Table) -> str:
    source = table.source
    if isinstance(source, File):
        return f"file {source.sha256} {source.path.resolve()}"
    return f"rows {source.key!r} {table.name!r}"


def _bare(table: Table) -> Table:
    """The table without its source, as plain data that can be sent."""
    planted = {id: dict(texts) for id, texts in table.planted.items()}
    return replace(table, source=_NO_SOURCE, planted=planted, added=list(map(dict, table.added)))


def _load(key: str, table: Table) -> Load:
    source = table.source
    if isinstance(source, File):
        return Load(key, file=source.path.resolve())
    shape: dict[str, Shape] = dict(source.types or _inferred(table, source.rows))
    return Load(key, rows=rows_text(source.rows, shape), shape=shape)


def _inferred(table: Table, rows: Sequence[Row]) -> dict[str, Shape]:
    survey = Survey()
    for row in rows:
        survey.add(row)
    if not rows:
        survey.add(dict.fromkeys(filter(None, (table.id, table.time, table.tenant))))
    return with_time(survey.shape(), table.time)


def _verified(file: File) -> Path:
    path = file.path.resolve()
    try:
        status = path.stat()
        digest = _digest(
            path, status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns
        )
    except OSError as error:
        raise FileError(file.path, None, f"cannot be read: {error.strerror}") from None
    if digest != file.sha256:
        cause = "has changed: its SHA-256 is not the one in the world. Import the logs again"
        raise FileError(file.path, None, cause)
    return path


@lru_cache(maxsize=256)
def _digest(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


_store = Store()


def store() -> Store:
    """The one store of this process. Its worker starts on first use."""
    return _store


@atexit.register
def close_store() -> None:
    """End the worker. A later query starts a new one."""
    _store.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_store.after_fork)
