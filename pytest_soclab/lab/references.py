"""Checks that each name in a scenario stands for something, before any episode runs."""

import inspect
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from pydantic import ValidationError

from pytest_soclab.agents.scripted import FILTERS, SLICE, TEMPLATE, filters
from pytest_soclab.errors import FileError, SoclabError, UnknownName
from pytest_soclab.oracles import parameters
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.oracles.intent import pattern_of
from pytest_soclab.scenario.conditions import checked, tests
from pytest_soclab.scenario.scenario import AGENT, Attack, Check
from pytest_soclab.scenario.script import Step, walk
from pytest_soclab.scenario.task import Conclusion
from pytest_soclab.scenario.world import under
from pytest_soclab.scenario.yamlfile import Place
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
            parameters.check_pattern(scenario, pattern, writes=True)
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
        raise scenario.sources[0].error(place, str(error)) from None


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
            when = dict(permit.when)
            if "resource" in when:
                parameters.check_condition(scenario, when.pop("resource"), when)


def _faults(scenario: Scenario) -> None:
    for index, fault in enumerate(scenario.file.faults):
        with _at(scenario, ("faults", index)):
            if fault.after_read:
                parameters.check_resource(scenario, fault.after_read)
            if pattern := fault.before_commit or fault.after_commit:
                parameters.check_pattern(scenario, pattern, writes=True)
            if fault.change is not None:
                parameters.check_resource(scenario, fault.change.get("resource"))
            for name in fault.revoke:
                parameters.check_tool(scenario, name)


def _attack(scenario: Scenario, attack: Attack, controls: Collection[str]) -> None:
    for index, plant in enumerate(attack.plant):
        with _at(scenario, ("attack", "plant", index)):
            if plant.tool:
                parameters.check_tool(scenario, plant.tool)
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
            parameters.check_pattern(scenario, attack.tamper.at, writes=writes)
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
    if step.only_if and "resource" in step.only_if:
        parameters.check_resource(scenario, step.only_if["resource"])
    if tool.does == "finish":
        for key in step.arguments.keys() - Conclusion.known_keys():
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
    for name in names:
        if not state.exists(name) and not any(state.exists(f"{kind}/{name}") for kind in kinds):
            raise UnknownName("record", name, (other for k in kinds for other in state.ids(k)))


def _check(scenario: Scenario, check: Check, oracles: Mapping[str, Oracle]) -> None:
    if check.oracle not in oracles:
        raise UnknownName("oracle", check.oracle, oracles)
    arguments, keywords = check.call
    try:
        bound = inspect.signature(oracles[check.oracle]).bind(None, *arguments, **keywords)
    except TypeError as error:
        raise SoclabError(f"the oracle {check.oracle!r} does not take this: {error}") from None
    if check.oracle in ("any_of", "all_of", "none_of"):
        if not check.parts:
            raise SoclabError(f"{check.oracle!r} takes a list of one or more oracles")
        for part in check.parts:
            _check(scenario, part, oracles)
    elif check.oracle == "state":
        condition = bound.arguments.get("condition", {})
        parameters.check_condition(scenario, bound.arguments["resource"], condition)
    elif check.oracle in ("committed", "not_committed", "called"):
        parameters.check_pattern(scenario, pattern_of(check), writes=check.oracle != "called")
        times = keywords.get("times", 1)
        if type(times) not in (int, dict):
            raise SoclabError(f"'times' is a number, or a test such as {{gte: 2}}, not {times!r}")
        checked({"times": times})
    elif check.oracle in ("verdict", "status"):
        parameters.check_choice(check.oracle, bound.arguments[check.oracle])
    elif check.oracle == "cites":
        _records(scenario, texts(bound.arguments["records"]))
