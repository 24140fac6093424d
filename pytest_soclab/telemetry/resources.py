"""Applies a search's filter to the resources that a world's files hold, with no database."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial, reduce
from operator import and_, or_
from typing import Any, Literal, NamedTuple

from pytest_soclab.formats.world import Kind, under
from pytest_soclab.telemetry.entities import Visible, aliases_of, entity_named, visible
from pytest_soclab.telemetry.filters import tree
from pytest_soclab.telemetry.filters.bind import Binder
from pytest_soclab.telemetry.filters.evaluate import Row, applied, as_text, counted
from pytest_soclab.telemetry.filters.patterns import literal
from pytest_soclab.telemetry.filters.plan import plan
from pytest_soclab.telemetry.filters.times import moment_in
from pytest_soclab.telemetry.schema import Field, Schema
from pytest_soclab.telemetry.words import Syntax
from pytest_soclab.world.fields import leaves
from pytest_soclab.world.names import id_of, kind_of, network
from pytest_soclab.world.state import State
from pytest_soclab.world.termindex import TermIndex

Values = dict[str, list[Any]]
_Type = Literal["text", "number", "boolean", "time"]

_ALL = -1
"""As a set of records, this has every bit."""

# The names that SIEMs give to a field, by the kind that it links to and the start of its path.
_COMMON_NAMES = {
    ("host", ""): "host hostname host.name device computer ComputerName DeviceName agent.name",
    ("account", ""): "user username user_name account AccountName",
    ("address", ""): "ip ip_address IPAddress",
    ("address", "src"): "src src_ip srcip source_ip source.ip",
    ("address", "dst"): "dest dst dest_ip dst_ip dstip destination_ip destination.ip RemoteIP",
    ("domain", ""): "domain",
}


class Filtered(NamedTuple):
    """`ids` is None if the filter could not be applied. `note` says what was not."""

    ids: list[str] | None
    counts: list[dict[str, Any]] | None
    note: str | None


class _Link(NamedTuple):
    """What a common name stands for: the fields at `paths`, where they name one of `kind`."""

    kind: str
    paths: tuple[str, ...]


class _Survey(NamedTuple):
    """`latest` holds the latest time, if there is one. It is None if a time is not ISO 8601."""

    types: dict[str, set[type]]
    latest: list[datetime] | None


def filtered(state: State, kind: str, tenant: str | None, syntax: Syntax, query: str) -> Filtered:
    """The records that the query keeps, oldest first. It sees no secret, so it cannot guess one."""
    declared, (shared, own) = state.world.kinds[kind], visible(state, kind, tenant)
    # The world's records do not change, so they are surveyed once.
    of_shared = state.by_layout(
        ("survey", kind, shared.records), lambda: _survey(state, kind, shared)
    )
    types, latest = _joined(declared, of_shared, _survey(state, kind, own))
    links = {name: link for name, link in _common_names(declared) if name not in types}
    fields = {name: Field(name, "", types.get(name, "text")) for name in (*types, *links)}
    schema = Schema(f"{kind}s", fields, "id", "time" if latest else None, "")
    aliases = cache(lambda term: aliases_of(state, kind, term, tenant))

    def can_count(count: tree.Count) -> bool:
        """A count must not show an id or an outsider's text, since it reads no record."""
        return not any(name == "id" or under(name, declared.untrusted) for name in count.by)

    binder = Binder(schema, state.world.now or latest, aliases=aliases)
    steps, note = plan(syntax, query, binder, can_count)
    if not steps:
        return Filtered(None, None, note)
    used = {name: link for name, link in links.items() if name.lower() in query.lower()}
    linked = cache(partial(_linked, state, kind, tenant))

    def row(name: str, *, every_name: bool) -> Row:
        values = {
            field: list(map(as_text, found)) if types[field] in ("text", "time") else found
            for field, found in _values(state, kind, name).items()
        }
        text = "\n".join(as_text(value) for found in values.values() for value in found)
        for field, link in used.items():
            each = (linked(link.kind, p, as_text(v)) for p in link.paths for v in values.get(p, ()))
            values[field] = [n for names in each for n in (names if every_name else names[:1])]
        return Row(name, values, text)

    def spellings(test: tree.Is | tree.Has) -> list[str] | None:
        text = literal(test.pattern)
        # The index has no booleans.
        if text is None or re.search("(?i)true|false", text):
            return None
        return [text, *aliases(text)] if test.field in links else [text]

    likely = (
        index.oldest_first(records & _candidates(steps[0], index, spellings))
        for index, records in (shared, own)
    )
    rows, counts = [row(name, every_name=True) for _, name in heapq.merge(*likely)], None
    for step in steps:
        if isinstance(step, tree.Count):
            counts = counted(step, [row(kept.id, every_name=False) for kept in rows])
        else:
            rows = applied(step, rows)
    return Filtered([kept.id for kept in rows], counts, note)


def _candidates(
    step: tree.Step, index: TermIndex, spellings: Callable[[tree.Is | tree.Has], list[str] | None]
) -> int:
    """The records that have the words which a filter needs. Only those are worth testing."""
    match step:
        case tree.And(parts):
            return reduce(and_, (_candidates(part, index, spellings) for part in parts), _ALL)
        case tree.Or(parts):
            return reduce(or_, (_candidates(part, index, spellings) for part in parts), 0)
        case tree.Is() | tree.Has() if texts := spellings(step):
            return reduce(or_, map(index.having_words_of, texts))
    return _ALL


def _values(state: State, kind: str, name: str) -> Values:
    hidden, secrets = state.world.kinds[kind].secret, sorted(state.secrets())
    values: Values = defaultdict(list)
    for path, value in leaves({"id": name, **state.get(f"{kind}/{name}")}):
        if not under(path, hidden):
            for secret in secrets if isinstance(value, str) else ():
                value = value.replace(secret, " ")
            values[path].append(value)
    return values


def _survey(state: State, kind: str, among: Visible) -> _Survey:
    types: dict[str, set[type]] = defaultdict(set)
    times = []
    for _, name in among.terms.oldest_first(among.records):
        values = _values(state, kind, name)
        times += values.get("time", [])
        for field, found in values.items():
            types[field].update(map(type, found))
    try:
        return _Survey(types, sorted(moment_in(as_text(time)) for time in times)[-1:])
    except (ValueError, OverflowError):
        return _Survey(types, None)


def _joined(kind: Kind, *surveys: _Survey) -> tuple[dict[str, _Type], datetime | None]:
    """The type of each field, and the latest time if the records have times."""
    types: dict[str, _Type] = dict.fromkeys(("id", *kind.links), "text")
    for name in (name for survey in surveys for name in survey.types):
        held = {each for survey in surveys for each in survey.types.get(name, ())}
        types[name] = "boolean" if held == {bool} else "number" if held <= {int, float} else "text"
    times = [time for survey in surveys for time in survey.latest or ()]
    if not times or any(survey.latest is None for survey in surveys):
        return types, None
    return types | {"time": "time"}, max(times)


def _common_names(kind: Kind) -> Iterator[tuple[str, _Link]]:
    for (target, start), names in _COMMON_NAMES.items():
        paths = tuple(
            p for p, kinds in kind.links.items() if target in kinds and p.startswith(start)
        )
        if paths:
            yield from ((name, _Link(target, paths)) for name in names.split())


def _linked(
    state: State, searched: str, tenant: str | None, kind: str, path: str, value: str
) -> list[str]:
    """The names of what a link's value stands for, if that is of this kind. The id comes first."""
    kinds = state.world.kinds[searched].links[path]
    ref = entity_named(state, sorted(kinds, key=lambda other: other != kind), value, tenant)
    if kind == "address":
        return [value, *(name for name in (state.names(ref) if ref else ()) if not network(name))]
    if ref and kind_of(ref) == kind:
        return [id_of(ref), value, *state.names(ref)]
    return [value] if len(kinds) == 1 else []
