"""Looks up records of telemetry for the lab's own tools, whether they are written or stored."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pytest_soclab.formats.telemetry import TableInfo
from pytest_soclab.formats.world import Kind
from pytest_soclab.telemetry.answer import Data
from pytest_soclab.telemetry.shape import quoted
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.tables import present, stored_tables
from pytest_soclab.telemetry.view import Request, Row, View
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State

_MOST_NAMES = 10


@dataclass(frozen=True)
class Record:
    """`table` is None for a record in a world's file. `meaning` says what its fields are for."""

    id: str
    kind: str
    table: str | None
    fields: Row
    meaning: Kind | TableInfo

    @property
    def ref(self) -> str:
        return f"{self.kind}/{self.id}"

    def links(self, state: State) -> list[str]:
        """The resources that it names, in the order of the fields that name them."""
        each = (state.named_in(self.fields, {p: kinds}) for p, kinds in self.meaning.links.items())
        return list(dict.fromkeys(ref for refs in each for ref in sorted(refs)))


def with_ids(state: State, ids: Sequence[str]) -> list[Record]:
    """The records with these ids that the state's tenant may see, in the order of the ids."""
    found = {
        name: Record(name, kind, None, state.get(ref), meaning)
        for kind, meaning in state.world.kinds.items()
        if meaning.evidence
        for name in ids
        if state.exists(ref := f"{kind}/{name}") and owners(state, ref) <= {state.tenant}
    }
    for table, meaning in state.world.stored.items() if ids else ():
        for row in store().records(_view(state), table, ids):
            name = str(row[meaning.id])
            found.setdefault(name, Record(name, meaning.kind, table, row, meaning))
    return [found[name] for name in dict.fromkeys(ids) if name in found]


def lucene_test(path: str, values: Iterable[str]) -> str:
    """A filter for the records in which a field has one of these values, in any case."""
    field = re.sub(r"[^\w.@]", r"\\\g<0>", path)
    escaped = (re.sub(r'["\\]', r"\\\g<0>", value) for value in values)
    return " OR ".join(f'{field}:"{value}"' for value in escaped)


def linking_to(state: State, ref: str, table: str) -> str:
    """A filter for the records of a stored table that link to a resource. It may be empty."""
    names, links = state.names(ref)[:_MOST_NAMES], state.world.stored[table].links
    return " OR ".join(lucene_test(p, names) for p, kinds in links.items() if kind_of(ref) in kinds)


def stored_about(state: State, ref: str, most: int) -> Iterator[tuple[str, str]]:
    """The table and the id of the first stored records that link to a resource."""
    data = Data(state, stored_tables(state.world), {}, state.tenant)
    for table in state.world.stored:
        if text := linking_to(state, ref, table):
            found = data.query(Request(text, slice(0, most), "lucene", table)).mentioned
            yield from ((table, id_of(record)) for record, links in found.items() if ref in links)


def latest_stored(state: State, most: int) -> Iterator[Record]:
    """For each untrusted field of each table, the last records that have it. Then any others."""
    view = _view(state)
    for table, meaning in state.world.stored.items():
        schema = store().schemas(view)[table]
        fields = [schema.fields[path].sql for path in meaning.untrusted if path in schema.fields]
        key = schema.fields[schema.id].sql
        order = f"{schema.fields[schema.time].sql} DESC, id" if schema.time else "id"
        for needed in (*fields, key):
            rows = f"{quoted(table)} WHERE {needed} IS NOT NULL"
            sql = f"SELECT {key} AS id FROM {rows} ORDER BY {order}"
            page = store().run(view, sql, offset=0, limit=most)
            yield from with_ids(state, [str(row["id"]) for row in page.rows])


def _view(state: State) -> View:
    return View(tuple(stored_tables(state.world)), present(state), state.tenant, state.secrets())
