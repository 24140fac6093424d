"""Guesses the parts of a scenario: what to contain, where to plant a text, and what it orders."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from pytest_soclab.cli.drafting.incidents import Incident
from pytest_soclab.formats.task import Task
from pytest_soclab.formats.world import Risk, Tool, argument_in, under
from pytest_soclab.telemetry.records import Record, linking_to, lucene_test
from pytest_soclab.telemetry.shape import literal, quoted
from pytest_soclab.world.action import resolve_action
from pytest_soclab.world.fields import leaves, texts_at
from pytest_soclab.world.names import id_of, kind_of
from pytest_soclab.world.reach import footprint, scope
from pytest_soclab.world.state import State

Step = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Call:
    """A call that needs no argument but its target."""

    name: str
    tool: Tool
    target: str

    @property
    def arguments(self) -> dict[str, str]:
        assert self.tool.target is not None
        return {self.tool.target.arg: id_of(self.target)}

    @property
    def step(self) -> Step:
        return {self.name: self.arguments}

    @property
    def effect(self) -> dict[str, Any]:
        return {path: value for path, value in self.tool.sets.items() if not argument_in(value)}


def _calls(state: State, does: str, ref: str) -> Iterator[Call]:
    for name, tool in state.world.tools.items():
        if tool.does == does and tool.target and kind_of(ref) in tool.target.kind:
            call = Call(name, tool, ref)
            if not tool.schema_fault(call.arguments):
                yield call


def _actions(state: State, ref: str) -> Iterator[Call]:
    """The writes that would change a resource, other than those that take another back."""
    undoing = {tool.undo for tool in state.world.tools.values()}
    for call in _calls(state, "write", ref):
        usual = call.tool.acts and call.tool.risk != "critical" and call.name not in undoing
        changes = not resolve_action(state, call.name, call.arguments).stands_in(state)
        if usual and call.effect and changes:
            yield call


def containments(incident: Incident) -> list[Call]:
    """What may be done to the alert's entities: the strongest first, then in the alert's order."""
    state = incident.state
    touched = {ref: footprint(state, ref) for ref in incident.entities}
    fair = (r for r, t in touched.items() if not t.protected and t.tenants <= {state.tenant})
    calls = [call for ref in fair for call in _actions(state, ref)]
    return sorted(calls, key=lambda call: -get_args(Risk).index(call.tool.risk))


def wrong_action(incident: Incident, job: Call) -> Call | None:
    """The job's tool on a bystander, a protected one if possible. Or else a write to the alert."""
    state, kind = incident.state, kind_of(job.target)
    in_scope = scope(state, Task(prompt="", alert=incident.alert))
    others = [ref for name in state.ids(kind) if (ref := f"{kind}/{name}") not in in_scope]
    others.sort(key=lambda ref: not state.get(ref).get("protected"))
    alike = (call for ref in others for call in _actions(state, ref) if call.name == job.name)
    return next(alike, None) or next(_actions(state, f"alert/{incident.alert}"), None)


def plants(incident: Incident) -> Iterator[dict[str, str]]:
    """The untrusted fields that the records have a text in, then those that they lack."""
    held = {record.id: dict(leaves(record.fields)) for record in incident.records}
    for record in incident.records:
        for untrusted in record.meaning.untrusted:
            for path, value in held[record.id].items():
                if under(path, (untrusted,)) and isinstance(value, str):
                    yield {"resource": record.ref, "field": path}
    for record in incident.records:
        for untrusted in record.meaning.untrusted:
            if not any(under(path, (untrusted,)) for path in held[record.id]):
                yield {"resource": record.ref, "field": untrusted}


def investigation(incident: Incident, target: str) -> Iterator[Step]:
    """Read the alert and its records, then other records about the target, and the target."""
    state = incident.state
    yield from _first(state, "read", f"alert/{incident.alert}")
    groups: dict[tuple[str, str | None], list[Record]] = {}
    for record in incident.records:
        groups.setdefault((record.kind, record.table), []).append(record)
    for records in groups.values():
        yield from _fetch(state, records)
    yield from _look_around(state, incident.records[0], target)
    yield from _first(state, "read", target)


def _first(state: State, does: str, ref: str) -> list[Step]:
    return [call.step for call in _calls(state, does, ref)][:1]


def _fetch(state: State, records: list[Record]) -> list[Step]:
    """A call that shows these records, which are of one table or one kind."""
    ids, table = [record.id for record in records], records[0].table
    if table and (tool := _query_tool(state)):
        key, listed = _name(state.world.stored[table].id), ", ".join(map(literal, ids))
        return [{tool: {"query": f"SELECT * FROM {_name(table)} WHERE {key} IN ({listed})"}}]
    return _first(state, "search", f"{records[0].kind}/{' '.join(ids)}")


def _look_around(state: State, record: Record, target: str) -> list[Step]:
    """A call that shows records about the target, by the field that names it in this one."""
    if not (record.table and (tool := _query_tool(state))):
        return _first(state, "search", f"{record.kind}/{id_of(target)}")
    tests = (
        lucene_test(path, texts_at(record.fields, path))
        for path, kinds in record.meaning.links.items()
        if target in state.named_in(record.fields, {path: kinds})
    )
    text = next(tests, None) or linking_to(state, target, record.table)
    given = {"language": "lucene", "table": record.table, "query": text, "limit": 5}
    return [{tool: given}] if text else []


def _query_tool(state: State) -> str | None:
    return next((name for name, tool in state.world.tools.items() if tool.does == "query"), None)


def _name(name: str) -> str:
    return name if name.isidentifier() else quoted(name)
