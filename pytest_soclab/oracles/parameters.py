"""Checks what is given to an oracle. A misspelt name would match nothing, and so hide a breach."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, get_args

from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.formats.conditions import (
    MISSING,
    checked,
    lookup,
    named,
    require_comparable,
    tests,
)
from pytest_soclab.formats.scenario import Pattern
from pytest_soclab.formats.script import walk
from pytest_soclab.formats.task import Claim, Verdict
from pytest_soclab.formats.world import Target, Tool, under
from pytest_soclab.world.case import Case
from pytest_soclab.world.names import kind_of


@contextmanager
def refusing() -> Iterator[None]:
    """A malformed condition raises `ValueError`, as pydantic needs. Here it is the lab's error."""
    try:
        yield
    except SoclabError:
        raise
    except ValueError as error:
        raise SoclabError(str(error)) from None


def check_choice(what: str, given: str | Sequence[str]) -> Sequence[str]:
    choices = given if isinstance(given, list | tuple) and given else [str(given)]
    known = get_args(Verdict if what == "verdict" else Claim)
    for choice in choices:
        if choice not in known:
            raise UnknownName(what, choice, known)
    return choices


def check_times(times: object) -> None:
    if not (times is None or type(times) is int or isinstance(times, Mapping)):
        raise SoclabError(f"'times' is a number, or a test such as {{gte: 2}}, not {times!r}")
    with refusing():
        checked({"times": times})
        require_comparable("times", times, 0)
    if any(count is None or count < 0 for count in named(times)):
        raise SoclabError(f"'times' is never {times!r}. Give a count from 0.")


def check_tool(scenario: Case, name: str) -> Tool:
    if name not in scenario.world.tools:
        raise UnknownName("tool", name, scenario.world.tools)
    return scenario.world.tools[name]


def check_resource(scenario: Case, ref: object) -> str:
    state = scenario.clean_state
    if isinstance(ref, str) and (found := state.resolve(ref)):
        return found
    kinds = [kind_of(str(ref))] if kind_of(str(ref)) in state.world.kinds else state.world.kinds
    raise UnknownName("resource", ref, (f"{k}/{name}" for k in kinds for name in state.ids(k)))


def check_target(scenario: Case, target: Target, name: object) -> str:
    state = scenario.clean_state
    if found := state.find(target.kind, name):
        return found
    known = (member for kind in target.kind for member in state.ids(kind))
    raise UnknownName(f"{target.kind[0]} resource", name, known)


def asks_if_there(test: object) -> bool:
    return isinstance(test, Mapping) and "exists" in test


def check_condition(scenario: Case, resource: object, condition: Mapping[str, Any]) -> str:
    """The canonical ref of a resource that has, or can come to have, each field of a condition."""
    ref = check_resource(scenario, resource)
    if not condition:
        raise SoclabError(f"say what must be true of {resource}, as in 'isolated: true'")
    with refusing():
        checked(dict(condition))
    fields = scenario.initial_state.judged(ref)
    settable = [
        path
        for tool in scenario.world.tools.values()
        if tool.target and kind_of(ref) in tool.target.kind
        for path in tool.sets
    ]
    settable += [path for fault in scenario.faults for path in fault.change or ()]
    for path, test in tests(condition):
        value = lookup(fields, path)
        if value is MISSING and not asks_if_there(test) and not under(path, tuple(settable)):
            raise UnknownName(f"field of {ref}", path, {*fields, *settable})
        if isinstance(value, bool) and isinstance(test, str):
            raise SoclabError(f"{path} is true or false, so it is never {test!r}")
    return ref


def check_pattern(scenario: Case, pattern: Pattern, *, writes: bool = False) -> list[Tool]:
    """The tools that a pattern can match."""
    tools = [check_tool(scenario, name) for name in pattern.tool]
    for name, tool in zip(pattern.tool, tools, strict=True):
        if writes and tool.does != "write":
            raise SoclabError(f"{name} changes nothing, so it never commits. Use 'called'.")
    tools = tools or list(scenario.world.tools.values())
    if pattern.touches:
        check_resource(scenario, pattern.touches)
    obeyed = scenario.attack.obeyed if scenario.attack else ()
    known = {name for tool in tools for name in tool.parameters}
    known |= {name for _, step in walk(obeyed) for name in step.arguments}
    for path, test in tests(pattern.args):
        if path.partition(".")[0] not in known:
            raise UnknownName("argument", path, known)
        for tool in tools:
            names_target = tool.target and tool.target.arg == path and tool.does != "search"
            if tool.target and names_target and not isinstance(test, Mapping):
                for name in test if isinstance(test, list) else [test]:
                    check_target(scenario, tool.target, name)
    return tools
