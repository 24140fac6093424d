"""Answers an agent's queries, and says which records each reply showed.

A query sees only what the agent may see, since SQL could reshape anything that a filter on the
reply looks for. So no table has a secret, or a row of a tenant that was not asked for.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, cast, get_args

from pytest_soclab.errors import unknown
from pytest_soclab.record.replies import Reply, Served, invalid
from pytest_soclab.telemetry.entities import aliases_of
from pytest_soclab.telemetry.filters import filter_to_sql, words_to_sql
from pytest_soclab.telemetry.filters.languages import Language
from pytest_soclab.telemetry.filters.structured import from_text
from pytest_soclab.telemetry.find import Finder
from pytest_soclab.telemetry.kql import kql_to_sql
from pytest_soclab.telemetry.schema import QueryError
from pytest_soclab.telemetry.store import Page, store
from pytest_soclab.telemetry.tables import present, resource_table
from pytest_soclab.telemetry.view import Request, Row, Table, View
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.state import State

LANGUAGES = ("sql", "kql", "lucene", "fql", "spl")


class Data:
    """The tables of one tenant at one moment. `kinds` has the kinds to offer, by table name."""

    def __init__(
        self,
        state: State,
        stored: Sequence[Table],
        kinds: Mapping[str, str],
        tenant: str | None,
        now: datetime | None = None,
    ) -> None:
        self._state = state
        self._kinds: dict[str, str] = {}
        for name, kind in kinds.items():
            if name not in state.world.stored:
                self._kinds[name] = kind
            elif state.ids(kind):
                self._kinds[f"other_{name}"] = kind
        written = (resource_table(state, name, kind, tenant) for name, kind in self._kinds.items())
        self._view = View((*stored, *written), now or present(state), tenant, state.secrets())
        self._tables = {table.name: table for table in self._view.tables}

    def describe(self, table: str | None = None, containing: str | None = None) -> Reply:
        try:
            tables = store().describe(self._view, table, containing)
        except QueryError as error:
            return invalid(str(error))
        now = self._view.now.isoformat().replace("+00:00", "Z")
        return {"status": "ok", "result": {"now": now, "tables": tables}}

    def query(self, request: Request) -> Served:
        try:
            page = self._run(*self._as_sql(request), request.page)
        except QueryError as error:
            return Served(invalid(str(error)))
        reply: Reply = {"status": "ok", "total": page.total, "rows": list(page.rows)}
        return self._served(reply, page, request.page, None)

    def find(self, text: str) -> Served:
        """A structured search."""
        try:
            return Finder(self._state, self._view, self._kinds).answer(from_text(text))
        except QueryError as error:
            return Served(invalid(str(error)))

    def search(self, table: str, kind: str, request: Request) -> Served:
        """The search by names and words, in a stored table."""

        def aliases(term: str) -> list[str]:
            return aliases_of(self._state, kind, term, self._view.tenant)

        try:
            schema = store().schemas(self._view)[table]
            sql, parameters, note = words_to_sql(request.text, schema, aliases, self._view.now)
            page = self._run(sql, parameters, request.page)
        except QueryError as error:
            return Served(invalid(str(error)))
        reply: Reply = {"status": "ok", "total": page.total, "results": list(page.rows)}
        return self._served(reply, page, request.page, note)

    @property
    def has_own_rows(self) -> bool:
        """Whether the tenant has any row beside those that all tenants share."""
        state, tenant = self._state, self._view.tenant
        refs = (f"{kind}/{name}" for kind in self._kinds.values() for name in state.ids(kind))
        owned = any(state.get(ref).get("tenant") == tenant for ref in refs)
        return owned or any(table.tenant for table in self._view.tables)

    def _as_sql(self, request: Request) -> tuple[str, Sequence[Any]]:
        text, language, now = request.text, request.language.lower(), self._view.now
        if language == "sql":
            return text, ()
        if language == "kql":
            return kql_to_sql(text, store().schemas(self._view), now), ()
        if language in get_args(Language):
            table = request.table or self._view.tables[0].name
            if table not in self._tables:
                raise QueryError(unknown("table", table, self._tables))
            schemas = store().schemas(self._view)
            return filter_to_sql(cast(Language, language), text, schemas, table, now)
        raise QueryError(unknown("language", language, LANGUAGES))

    def _run(self, sql: str, parameters: Sequence[Any], page: slice) -> Page:
        limit = page.stop - page.start
        return store().run(self._view, sql, parameters, offset=page.start, limit=limit)

    def _served(self, reply: Reply, page: Page, asked: slice, note: str | None) -> Served:
        end = asked.start + len(page.rows)
        more = f"There are more. Repeat the call with offset {end}." if page.total > end else None
        if notes := " ".join(filter(None, [note, page.note, more])):
            reply["note"] = notes
        whole: list[str] = []
        mentioned: dict[str, frozenset[str]] = {}
        for table, ids in page.shown.items():
            if table not in self._kinds:
                mentioned |= self._links(table, ids)
                continue
            for name in ids:
                ref = f"{self._kinds[table]}/{name}"
                if any(self._is_whole(row, ref) for row in page.rows):
                    whole.append(ref)
                else:
                    mentioned[ref] = self._state.links(ref)
        return Served(reply, tuple(whole), mentioned)

    def _is_whole(self, row: Row, ref: str) -> bool:
        """Only a whole row is a fresh read. An id alone does not show what has changed."""
        state = self._state
        if (row.get("id"), row.get("revision")) != (id_of(ref), state.version(ref)):
            return False
        secret = state.world.kinds[kind_of(ref)].secret
        fields = {key for key, value in state.get(ref).items() if value not in (None, {}, [])}
        return fields.difference(secret) <= row.keys()

    def _links(self, name: str, ids: Sequence[str]) -> dict[str, frozenset[str]]:
        """Each of these stored records by its ref, with the resources that it links to."""
        table, state = self._state.world.stored[name], self._state
        rows = store().records(self._view, name, ids, list(table.links)) if ids else []
        return {f"{table.kind}/{row[table.id]}": state.named_in(row, table.links) for row in rows}
