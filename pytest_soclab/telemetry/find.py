"""Answers a structured search. Only the records of its page are read, and none for a count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pytest_soclab.record.replies import Reply, Served
from pytest_soclab.telemetry.entities import entity_named
from pytest_soclab.telemetry.filters import neutral, tree
from pytest_soclab.telemetry.filters.across import search_to_sql, tables_of
from pytest_soclab.telemetry.filters.patterns import literal
from pytest_soclab.telemetry.filters.rewrite import Test, rewritten
from pytest_soclab.telemetry.filters.structured import Search
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import Row, View
from pytest_soclab.world.fields import copy, leaves, texts
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State


@dataclass(frozen=True)
class Finder:
    """`kinds` has the kind of each table of the view that holds resources."""

    state: State
    view: View
    kinds: Mapping[str, str]

    def answer(self, search: Search) -> Served:
        schemas = store().schemas(self.view)
        logs = [name for name in schemas if self.kinds.get(name, "event") == "event"]
        tables = tables_of(search, logs, list(schemas))
        entities = {name: self._names(kind) for name, kind in neutral.ENTITIES.items()}
        sql, parameters = search_to_sql(
            replace(search, where=rewritten(search.where, self._under_any_name)),
            [neutral.with_neutral_fields(schemas[t], self._links(t), entities) for t in tables],
            self.view.now,
        )
        page = store().run(self.view, sql, parameters, offset=search.offset, limit=search.limit)
        about: dict[str, Any] = {"now": self.view.now.isoformat()}
        if search.ids:
            about["ids"] = {kind: self._ids(kind) for kind in ("host", "process")}
        reply: Reply = {"status": "ok", "total": page.total, "result": about}
        if page.note:
            reply["note"] = page.note
        if search.count_by:
            return Served(reply | {"rows": list(page.rows)})
        found = [(tables[row["place"]], bytes.fromhex(row["id"]).decode()) for row in page.rows]
        return self._with_records(reply, found)

    def _with_records(self, reply: Reply, found: Sequence[tuple[str, str]]) -> Served:
        records: dict[tuple[str, str], Row] = {}
        whole, mentioned = [], {}
        for table in dict.fromkeys(table for table, _ in found):
            ids = [id for of, id in found if of == table]
            if table in self.kinds:
                refs = [f"{self.kinds[table]}/{id}" for id in ids]
                rows: Sequence[Row] = [self._resource(ref) for ref in refs]
                whole += refs
            else:
                info, rows = self.state.world.stored[table], store().records(self.view, table, ids)
                for id, row in zip(ids, rows, strict=True):
                    mentioned[f"{info.kind}/{id}"] = self.state.named_in(row, info.links)
            records |= {(table, id): row for id, row in zip(ids, rows, strict=True)}
        results = [self._result(table, id, records[table, id]) for table, id in found]
        return Served(reply | {"results": results}, tuple(whole), mentioned)

    def _resource(self, ref: str) -> Row:
        """As in any list of resources, it has no secret field."""
        fields = _without(copy(self.state.get(ref)), self.state.world.kinds[kind_of(ref)].secret)
        return {"id": id_of(ref), **fields, "ref": ref, "revision": self.state.version(ref)}

    def _result(self, table: str, id: str, record: Row) -> dict[str, Any]:
        fields = neutral.values_of(record, table, self._links(table))
        for name, kind in neutral.ENTITIES.items():
            given = texts(fields.get(name) or record.get("entities"))
            if ref := next(filter(None, (self._entity(kind, each) for each in given)), None):
                fields[name] = id_of(ref)
        stored = self.state.world.stored.get(table)
        time = dict(leaves(record)).get((stored and stored.time) or "time")
        return {"id": id, "table": table, "time": time, **fields, "record": record}

    def _under_any_name(self, test: Test) -> tree.Filter:
        """A test for a host or a user holds for its other names too, such as its full one."""
        if not isinstance(test, tree.Is) or test.field not in neutral.ENTITIES:
            return test
        name = literal(test.pattern)
        if not (name and (ref := self._entity(neutral.ENTITIES[test.field], name))):
            return test
        others = (tree.Is(test.field, (other,)) for other in self.state.names(ref))
        return tree.any_of(list(dict.fromkeys([test, *others])))

    def _links(self, table: str) -> neutral.Links:
        stored = self.state.world.stored.get(table)
        return stored.links if stored else {}

    def _entity(self, kind: str, name: str) -> str | None:
        kinds = {kind} & self.state.world.kinds.keys()
        return entity_named(self.state, kinds, name, self.view.tenant)

    def _ids(self, kind: str) -> list[str]:
        ids = self.state.ids(kind) if kind in self.state.world.kinds else ()
        return sorted(id for id in ids if owners(self.state, f"{kind}/{id}") <= {self.view.tenant})

    def _names(self, kind: str) -> list[str]:
        return [n for id in self._ids(kind) for n in (id, *self.state.names(f"{kind}/{id}"))]


def _without(value: Any, hidden: Sequence[str], prefix: str = "") -> Any:
    if isinstance(value, list):
        return [_without(item, hidden, prefix) for item in value]
    if not isinstance(value, dict):
        return value
    kept = (key for key in value if prefix + key not in hidden)
    return {key: _without(value[key], hidden, f"{prefix}{key}.") for key in kept}
