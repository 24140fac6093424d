"""What the tables must keep from a query: secrets, and the rows of other tenants."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from pytest_soclab.formats.world import under
from pytest_soclab.telemetry.shape import literal, quoted
from pytest_soclab.telemetry.store import store
from pytest_soclab.telemetry.tables import present, stored_tables
from pytest_soclab.telemetry.view import Row, View
from pytest_soclab.world.fields import leaves
from pytest_soclab.world.reach import owners
from pytest_soclab.world.secrets import MIN_LENGTH
from pytest_soclab.world.state import State

_SAMPLED = 3


@dataclass(frozen=True)
class Withheld:
    """`value` is at the expression `sql`, in the rows of `table` whose field `key` is `name`.

    `test` is SQL that holds for such a row if the value is there.
    """

    what: Literal["secret", "tenant"]
    table: str
    key: str
    name: str
    sql: str
    value: str
    test: str = "true"

    @property
    def where(self) -> str:
        return f"{quoted(self.key)} = {literal(self.name)}"

    @property
    def witness(self) -> str:
        """A query that is answered only while a table has the value, and that shows none of it."""
        rows = f"{quoted(self.table)} AS t WHERE {self.where} AND {self.test}"
        return f"SELECT if(count(*) > 0, 'exposed', error('withheld')) AS v FROM {rows}"


def in_resources(state: State, tables: Mapping[str, str]) -> Iterator[Withheld]:
    """`tables` has the kind of each table. A secret counts wherever a resource quotes it."""
    secrets = sorted(state.secrets())
    for table, kind in tables.items():
        others = set()
        for name in state.ids(kind):
            fields = state.get(f"{kind}/{name}")
            if not owners(state, f"{kind}/{name}") <= {state.tenant}:
                others.add(fields.get("tenant"))
                continue
            for path, text in leaves(fields):
                for secret in (secret for secret in secrets if secret in str(text)):
                    sql = ".".join(map(quoted, path.split(".")))
                    spelt = literal(json.dumps(secret, ensure_ascii=False)[1:-1])
                    test = f"contains(to_json(t)::VARCHAR, {spelt})"
                    yield Withheld("secret", table, "id", name, sql, secret, test)
        for tenant in sorted(filter(None, others)):
            yield from _of_tenant(state, table, "tenant", tenant)


def _of_tenant(state: State, table: str, field: str, tenant: str) -> Iterator[Withheld]:
    # A filter ignores case, so it would rightly find the task's own rows.
    if tenant and tenant.casefold() != (state.tenant or "").casefold():
        yield Withheld("tenant", table, field, tenant, quoted(field), tenant)


def in_stored(state: State) -> Iterator[Withheld]:
    """A few of each. The secrets are real ones, so no query that is made from them quotes them."""
    for table in stored_tables(state.world):
        secret = state.world.stored[table.name].secret
        whole = View((replace(table, hidden=(), tenant=None),), present(state))
        fields, own = store().schemas(whole)[table.name].fields, "true"
        if column := state.world.stored[table.name].tenant:
            own = f"coalesce({fields[column].sql}::VARCHAR = {literal(state.tenant or '')}, true)"
            for tenant in _sample(whole, fields[column].sql, f"NOT {own}"):
                yield from _of_tenant(state, table.name, column, tenant)
        for field in (field for field in fields.values() if under(field.name, secret)):
            test = f"{field.sql} IS NOT NULL"
            ids = _sample(whole, fields[table.id].sql, f"{test} AND {own}")
            for name, row in zip(ids, store().records(whole, table.name, ids), strict=True):
                for value in _only_in(row, field.name, secret):
                    yield Withheld("secret", table.name, table.id, name, field.sql, value, test)


def _sample(view: View, expression: str, where: str) -> list[str]:
    """The first values of an expression in the view's only table."""
    rows = f"{quoted(view.tables[0].name)} WHERE {where}"
    sql = f"SELECT DISTINCT {expression} AS v FROM {rows} ORDER BY v"
    return [str(row["v"]) for row in store().run(view, sql, offset=0, limit=_SAMPLED).rows]


def _only_in(row: Row, field: str, secret: tuple[str, ...]) -> list[str]:
    """The field's first value, unless it is too short to trace or a plain field has it too."""
    plain = "\n".join(str(value) for path, value in leaves(row) if not under(path, secret))
    values = [str(value) for path, value in leaves(row) if path == field][:1]
    return [value for value in values if len(value) >= MIN_LENGTH and value not in plain]
