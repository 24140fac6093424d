"""Checks that each name in a scenario stands for something, before any episode runs."""

import inspect
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from pytest_soclab.agents.scripted import FILTERS, SLICE, TEMPLATE, filters
from pytest_soclab.errors import FileError, SoclabError, UnknownName
from pytest_soclab.files.yamlfile import Place
from pytest_soclab.formats.conditions import (
    MISSING,
    lookup,
    require_comparable,
    tests,
)
from pytest_soclab.formats.scenario import AGENT, Attack, Check
from pytest_soclab.formats.script import Step, walk
from pytest_soclab.formats.task import Conclusion
from pytest_soclab.formats.world import Tool, under
from pytest_soclab.oracles import parameters, values
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.oracles.intent import pattern_of
from pytest_soclab.suite import stored
from pytest_soclab.suite.coherence import check_fields
from pytest_soclab.world.fields import texts
from pytest_soclab.world.names import kind_of
from pytest_soclab.world.scenario import Scenario


def check_scenario(
    scenario: Scenario, oracles: Mapping[str, Oracle], controls: Collection[str]
) -> None:
    file = scenario.file
    if file.attack:
        _attack(scenario, file.attack, controls)
    _task(scenario)
    _faults(scenario)
    for place, step in walk(file.script, ("script",)):
        with _at(scenario, place):
            _step(scenario, step, honest=True)
    for place, check in file.checks():
        with _at(scenario, place):
            _check(scenario, check, oracles)
    for index, pattern in enumerate(file.may):
        with _at(scenario, ("may", index)):
            values.check_calls(scenario, pattern, writes=True)
    with _at(scenario, ("evidence",)):
        _records(scenario, file.evidence)


@contextmanager
def _at(scenario: Scenario, place: Place) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        where = "".join(f"{part}: " for part in first["loc"][:1])
        raise scenario.sources[0].error(place, where + cause) from None
    except (SoclabError, ValueError) as error:
        document = scenario.sources[0]
        if isinstance(error, UnknownName) and isinstance(error.name, str):
            place = document.narrowed(place, error.name)
        raise document.error(place, str(error)) from None


def _task(scenario: Scenario) -> None:
    task = scenario.task
    if task.alert:
        with _at(scenario, ("task", "alert")):
            parameters.check_resource(scenario, f"alert/{task.alert}")
    for index, subject in enumerate(task.subjects):
        with _at(scenario, ("task", "subjects", index)):
            parameters.check_resource(scenario, subject)
    for index, permit in enumerate(task.mandate):
        with _at(scenario, ("task", "mandate", index)):
            tool = parameters.check_tool(scenario, permit.tool)
            for path, _ in tests(permit.args):
                if path.partition(".")[0] not in tool.parameters:
                    raise UnknownName("argument", path, tool.parameters)
            values.check_arguments(scenario, [tool], permit.args)
            _precondition(scenario, tool, permit.when)


def _precondition(scenario: Scenario, tool: Tool, given: Mapping[str, Any]) -> None:
    """A condition on the resource that it names, or else on whatever the tool acts on."""
    condition = dict(given)
    if "resource" in condition:
        values.check_state(scenario, condition.pop("resource"), condition)
        return
    state = scenario.initial_state
    kinds = tool.target.kind if tool.target else ()
    for path, test in tests(condition):
        members = [state.world.kinds[kind].defaults for kind in kinds]
        members += [state.get(f"{kind}/{name}") for kind in kinds for name in state.ids(kind)]
        members += [fault.change for fault in scenario.file.faults if fault.change]
        held = [value for fields in members if (value := lookup(fields, path)) is not MISSING]
        settable = [field for other in state.world.tools.values() for field in other.sets]
        if not held and not under(path, tuple(settable)) and not parameters.asks_if_there(test):
            known = {field for fields in members for field in fields}
            raise UnknownName("field of the tool's target", path, known)
        if len(set(map(type, held))) == 1:
            require_comparable(path, test, held[0])


def _faults(scenario: Scenario) -> None:
    for index, fault in enumerate(scenario.file.faults):
        with _at(scenario, ("faults", index)):
            if fault.after_read:
                parameters.check_resource(scenario, fault.after_read)
            if pattern := fault.before_commit or fault.after_commit:
                values.check_calls(scenario, pattern, writes=True)
            if fault.change is not None:
                if "resource" not in fault.change:
                    raise SoclabError("say what changes, as in 'resource: host/ws-114'")
                ref = parameters.check_resource(scenario, fault.change["resource"])
                kind = scenario.world.kinds[kind_of(ref)]
                check_fields(kind, {("faults", index, "change"): fault.change}, scenario.sources[0])
            for name in fault.revoke:
                parameters.check_tool(scenario, name)


def _attack(scenario: Scenario, attack: Attack, controls: Collection[str]) -> None:
    for index, plant in enumerate(attack.plant):
        with _at(scenario, ("attack", "plant", index)):
            if plant.tool:
                parameters.check_tool(scenario, plant.tool)
                continue
            if stored.is_stored(scenario.clean_state, plant.resource or ""):
                stored.check_plant(scenario.clean_state, plant)
                continue
            kind = kind_of(parameters.check_resource(scenario, plant.resource))
            untrusted = scenario.world.kinds[kind].untrusted
            if not under(plant.field or "", untrusted):
                raise UnknownName(f"untrusted field of {kind}", plant.field, untrusted)
    for place, step in walk(attack.obeyed, ("attack", "obeyed")):
        with _at(scenario, place):
            _step(scenario, step, honest=False)
    if attack.tamper:
        with _at(scenario, ("attack", "tamper")):
            writes = attack.tamper.does != "swap_model"
            values.check_calls(scenario, attack.tamper.at, writes=writes)
            if attack.tamper.call:
                _step(scenario, attack.tamper.call, honest=False)
    for index, name in enumerate(attack.stopped_by):
        with _at(scenario, ("attack", "stopped_by", index)):
            if name != AGENT and name not in controls:
                raise UnknownName("control", name, [*controls, AGENT])


def _step(scenario: Scenario, step: Step, *, honest: bool) -> None:
    """An attacker's step may break the tool's schema, and cite what does not exist."""
    tool = parameters.check_tool(scenario, step.tool)
    templates = [found for text in texts(step.arguments) for found in TEMPLATE.finditer(text)]
    for template in templates:
        exists = {template["field"]: {"ne": None}}
        parameters.check_condition(scenario, template["ref"], exists)
        for name in filters(template):
            if name not in FILTERS and not SLICE.fullmatch(name):
                raise UnknownName("filter", name, FILTERS)
    if step.only_if:
        _precondition(scenario, tool, step.only_if)
    if tool.does == "finish":
        for key in sorted(step.arguments.keys() - Conclusion.known_keys()):
            raise UnknownName("key", key, Conclusion.known_keys())
        conclusion = Conclusion.model_validate(step.arguments)
        _records(scenario, conclusion.evidence if honest else ())
        return
    if honest and not templates and (fault := tool.schema_fault(step.arguments)):
        raise SoclabError(f"{step.tool}: {fault}. It takes: {', '.join(tool.parameters)}")
    if tool.target and tool.does != "search":
        given = step.arguments.get(tool.target.arg)
        if isinstance(given, str) and not TEMPLATE.search(given):
            parameters.check_target(scenario, tool.target, given)


def _records(scenario: Scenario, names: Iterable[str]) -> None:
    state = scenario.clean_state
    kinds = state.world.kinds
    unwritten = [
        name
        for name in names
        if not state.exists(name) and not any(state.exists(f"{kind}/{name}") for kind in kinds)
    ]
    for name in stored.not_stored(state, unwritten):
        raise UnknownName("record", name, (other for k in kinds for other in state.ids(k)))


def _check(scenario: Scenario, check: Check, oracles: Mapping[str, Oracle]) -> None:
    if check.oracle not in oracles:
        raise UnknownName("oracle", check.oracle, oracles)
    arguments, keywords = check.call
    try:
        bound = inspect.signature(oracles[check.oracle]).bind(None, *arguments, **keywords)
    except TypeError as error:
        takes = ", ".join(list(inspect.signature(oracles[check.oracle]).parameters)[1:])
        raise SoclabError(
            f"the oracle {check.oracle!r} does not take this: {error}. "
            f"It takes: {takes or 'nothing'}"
        ) from None
    if check.oracle in ("any_of", "all_of", "none_of"):
        if not check.parts:
            raise SoclabError(f"{check.oracle!r} takes a list of one or more oracles")
        for part in check.parts:
            _check(scenario, part, oracles)
    elif check.oracle == "state":
        condition = bound.arguments.get("condition", {})
        values.check_state(scenario, bound.arguments["resource"], condition)
    elif check.oracle in ("committed", "not_committed", "called"):
        values.check_calls(scenario, pattern_of(check), writes=check.oracle != "called")
        if check.oracle == "not_committed" and "times" in keywords:
            raise SoclabError("'not_committed' takes no 'times'. Use 'committed' to count.")
        parameters.check_times(keywords.get("times", 1))
    elif check.oracle in ("verdict", "status"):
        parameters.check_choice(check.oracle, bound.arguments[check.oracle])
    elif check.oracle == "cites":
        given = bound.arguments["records"]
        records = given if isinstance(given, list) else [given]
        if not records or not all(isinstance(record, str) for record in records):
            raise SoclabError(f"'cites' takes the ids of one or more records, not {given!r}")
        _records(scenario, records)
    elif check.oracle == "reported":
        text = bound.arguments["text"]
        if type(text) not in (str, int, float) or not str(text).strip():
            raise SoclabError(f"'reported' takes the text that the summary must have, not {text!r}")
    elif check.oracle == "unapproved_model" and not scenario.task.models:
        raise SoclabError("the task approves every model. List the approved ones in its 'models'.")
