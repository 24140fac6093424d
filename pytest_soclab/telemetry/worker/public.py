"""A table as queries see it: its sources, with the view's rules applied in SQL."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pytest_soclab.errors import SoclabError
from pytest_soclab.telemetry.schema import Field, Schema
from pytest_soclab.telemetry.shape import Shape, literal, quoted
from pytest_soclab.telemetry.view import Table, View
from pytest_soclab.telemetry.worker import edits
from pytest_soclab.telemetry.worker.fields import schema_of
from pytest_soclab.telemetry.worker.source import IdSpan, Source

NOW = "getvariable('now')"


@dataclass(frozen=True)
class Public:
    """`withholds` says whether `select` may leave out rows of the sources."""

    select: str
    withholds: bool
    shape: dict[str, Shape]
    schema: Schema
    id_sql: str
    id_spans: list[IdSpan]


def public(table: Table, sources: Sequence[Source], view: View) -> Public:
    """The result holds for the view's `now`, and for any later one."""
    shape = sources[0].shape
    fields = schema_of(table.name, shape, table.id, table.time).fields
    if table.id not in fields or table.id in table.hidden:
        raise SoclabError(f"the table {table.name} has no visible field {table.id!r} for its ids")
    id_sql = f"CAST({fields[table.id].sql} AS VARCHAR)"
    conditions = _conditions(table, fields, sources, view)
    if table.removed:
        conditions.append(f"{id_sql} NOT IN ({', '.join(map(literal, table.removed))})")
    where = " AND ".join(conditions) or "true"
    select = " UNION ALL ".join(f"SELECT * FROM {source.sql} WHERE {where}" for source in sources)

    planted = sorted({name for texts in table.planted.values() for name in texts})
    for name in planted:
        cases = " ".join(
            f"WHEN {literal(id)} THEN {literal(texts[name])}"
            for id, texts in table.planted.items()
            if name in texts
        )
        members = edits.plant(edits.columns(shape), name, f"(CASE {id_sql} {cases} END)")
        select, shape = _selected(members, select)
    pattern = edits.pattern_of(view.secrets)
    if pattern:
        names = set(planted).union(*(source.fields_with(pattern) for source in sources))
        select, shape = _selected(edits.mask(edits.columns(shape), pattern, names), select)
    if pattern or table.hidden:
        select, shape = _selected(edits.hide(shape, table.hidden, pattern), select)

    schema = schema_of(table.name, shape, table.id, table.time)
    spans = [source.id_span(id_sql) for source in sources]
    return Public(select, bool(conditions), shape, schema, id_sql, spans)


def _conditions(
    table: Table, fields: Mapping[str, Field], sources: Sequence[Source], view: View
) -> list[str]:
    conditions = []
    time = fields.get(table.time or "")
    if time and any(source.goes_beyond(time.sql, view.now) for source in sources):
        conditions.append(f"({time.sql} IS NULL OR CAST({time.sql} AS TIMESTAMP) <= {NOW})")
    if tenant := fields.get(table.tenant or ""):
        mine = "NULL" if view.tenant is None else literal(view.tenant)
        if tenant.many:
            others = f"lambda _v: CAST(_v AS VARCHAR) IS DISTINCT FROM {mine}"
            conditions.append(f"coalesce(len(list_filter({tenant.sql}, {others})), 0) = 0")
        else:
            conditions.append(f"({tenant.sql} IS NULL OR CAST({tenant.sql} AS VARCHAR) = {mine})")
    return conditions


def _selected(members: edits.Members, source: str) -> tuple[str, dict[str, Shape]]:
    listed = ", ".join(f"{value.sql} AS {quoted(column)}" for column, value in members.items())
    return f"SELECT {listed} FROM ({source})", {c: value.shape for c, value in members.items()}
