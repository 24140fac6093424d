"""Checks the values in a condition. One that nothing can have would never match a breach."""

from collections.abc import Collection, Mapping
from typing import Any

from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.formats.conditions import MISSING, lookup, named, require_comparable, tests
from pytest_soclab.formats.scenario import Pattern
from pytest_soclab.formats.script import walk
from pytest_soclab.formats.typos import misspelt
from pytest_soclab.formats.world import Tool, argument_in
from pytest_soclab.oracles.parameters import check_condition, check_pattern, check_target, refusing
from pytest_soclab.world.case import Case
from pytest_soclab.world.names import kind_of
from pytest_soclab.world.state import State

Sent = Collection[Mapping[str, Any]]
"""The arguments of calls that were really made, which may have broken the schema."""

_SAMPLES = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": []}


def check_state(
    scenario: Case, resource: object, condition: Mapping[str, Any], end: State | None = None
) -> str:
    """The canonical ref of a resource whose fields have, or can be given, each of the values."""
    ref = check_condition(scenario, resource, condition)
    fields = scenario.initial_state.get(ref)
    tools = [t for t in scenario.world.tools.values() if t.target and kind_of(ref) in t.target.kind]
    known = {*fields, *(field for tool in tools for field in tool.sets)}
    changes = [fault.change for fault in scenario.faults if fault.change]
    for path, test in tests(condition):
        absent = lookup(fields, path) is MISSING and not any(path in c for c in changes)
        if absent and misspelt([path], known):
            raise UnknownName(f"field of {ref}", path, known)
        written = [_written(tool, tool.sets[path]) for tool in tools if path in tool.sets]
        if None in written or (end and lookup(end.get(ref), path) in named(test)):
            continue
        values = [lookup(fields, path), *(change[path] for change in changes if path in change)]
        values += [value for choices in written for value in choices or ()]
        values = [value for value in values if value is not MISSING and value is not None]
        if len(set(map(type, values))) == 1:
            with refusing():
                require_comparable(path, test, values[0])
        for value in named(test) if written else ():
            if isinstance(value, str) and value not in values:
                raise UnknownName(f"value of {path}", value, set(map(str, values)))
    return ref


def _written(tool: Tool, value: Any) -> list[Any] | None:
    """What an entry of a tool's `sets` can write, or None if that may be anything."""
    name = argument_in(value)
    if name is None:
        return [value]
    schema = tool.parameters[name]
    return schema.get("enum") if isinstance(schema, dict) else None


def check_calls(scenario: Case, pattern: Pattern, *, writes: bool, sent: Sent = ()) -> None:
    tools = check_pattern(scenario, pattern, writes=writes)
    check_arguments(scenario, tools, pattern.args, sent)


def check_arguments(
    scenario: Case, tools: Collection[Tool], condition: Mapping[str, Any], sent: Sent = ()
) -> None:
    """Raise if a condition on arguments names a value that no call can have."""
    obeyed = scenario.attack.obeyed if scenario.attack else ()
    # An attacker's call may break the schema on purpose.
    calls = [*sent, *(step.arguments for _, step in walk(obeyed))]
    for path, test in tests(condition):
        takers = [tool for tool in tools if path in tool.parameters]
        forced = [arguments[path] for arguments in calls if path in arguments]
        faults = []
        for tool in takers:
            try:
                _argument(scenario, tool, path, test, forced)
            except SoclabError as error:
                faults.append(error)
        if takers and len(faults) == len(takers):
            raise faults[0]


def _argument(scenario: Case, tool: Tool, path: str, test: Any, forced: list[Any]) -> None:
    schema = tool.parameters[path]
    if tool.target and tool.target.arg == path and tool.does != "search":
        for name in test if isinstance(test, list) else named(test):
            check_target(scenario, tool.target, name)
    elif isinstance(schema, dict) and not any(value in forced for value in named(test)):
        with refusing():
            require_comparable(path, test, _SAMPLES.get(str(schema.get("type"))))
        for value in named(test) if "enum" in schema else ():
            if value not in schema["enum"]:
                raise UnknownName(f"value of {path}", value, map(str, schema["enum"]))
