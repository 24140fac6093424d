"""A world's stored tables and its resources, as the tables that a query sees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from pytest_soclab.formats.telemetry import StoredTable, in_utc
from pytest_soclab.telemetry.schema import Schema
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.view import File, Row, Rows, Table, View
from pytest_soclab.world.case import Planted
from pytest_soclab.world.fields import digest
from pytest_soclab.world.names import id_of
from pytest_soclab.world.reach import owners
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World

_EPOCH = datetime.fromtimestamp(0, UTC)


def stored_tables(world: World, planted: Iterable[Planted] = ()) -> list[Table]:
    texts: dict[str, dict[str, str]] = {}
    for plant in planted:
        if plant.stored and plant.resource and plant.field:
            texts.setdefault(id_of(plant.resource), {})[plant.field] = plant.text
    return [
        Table(
            name,
            File(Path(table.file), table.sha256),
            table.id,
            table.time,
            table.tenant,
            table.description,
            hidden=table.secret,
            planted=texts,
        )
        for name, table in world.stored.items()
        if isinstance(table, StoredTable)
    ]


def resource_table(state: State, name: str, kind: str, tenant: str | None) -> Table:
    """The resources of one kind that a tenant may see, as they are now."""
    declared = state.world.kinds[kind]
    refs = (f"{kind}/{member}" for member in state.ids(kind))
    rows = [
        {"id": id_of(ref)} | state.get(ref) | {"id": id_of(ref), "revision": state.version(ref)}
        for ref in refs
        if owners(state, ref) <= {tenant}
    ]
    source = Rows(digest(rows), rows, None if rows else {"id": "VARCHAR"})
    timed = bool(rows) and all(map(_time_of, rows))
    description = f"Each {kind} as it is now."
    return Table(name, source, "id", "time" if timed else None, None, description, declared.secret)


def _time_of(row: Row) -> datetime | None:
    try:
        return in_utc(datetime.fromisoformat(str(row.get("time"))))
    except ValueError:
        return None


def present(state: State) -> datetime:
    """The world's `now`, or else the time of its latest resource."""
    if state.world.now:
        return state.world.now
    refs = (f"{kind}/{name}" for kind in state.world.kinds for name in state.ids(kind))
    return max(filter(None, (_time_of(state.get(ref)) for ref in refs)), default=_EPOCH)


def stored_schema(world: World, name: str) -> Schema:
    """With the fields that no query sees."""
    (table,) = (table for table in stored_tables(world) if table.name == name)
    return store().schemas(View((replace(table, hidden=()),), world.now or _EPOCH))[name]


def find_records(state: State, ids: Sequence[str]) -> Mapping[str, str]:
    """The name of the stored table of each of these ids that the state's tenant may see."""
    if not (ids and state.world.stored):
        return {}
    view = View(tuple(stored_tables(state.world)), present(state), state.tenant)
    return {
        str(row[table.id]): table.name
        for table in view.tables
        for row in store().records(view, table.name, ids, fields=())
    }
