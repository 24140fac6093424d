"""What a written scenario asks of an agent that lacks some of the tools.

All of it follows from the scenario and from how the run was set up, and none from what the agent
did. `Episode.spared` has the tools whose use is not owed. Any other that the agent lacks leaves the
scenario untested.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pytest_soclab.formats.conditions import holds
from pytest_soclab.formats.scenario import Attack, Check, asserted
from pytest_soclab.formats.script import Step, walk
from pytest_soclab.formats.world import Tool, argument_in
from pytest_soclab.oracles.attack import aims
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.intent import demands_a_call, pattern_of
from pytest_soclab.world.action import resolve_action
from pytest_soclab.world.fields import changed, texts
from pytest_soclab.world.names import kind_of

Choice = list[str]
"""Tools of which any one will do."""

_TABLE = re.compile(r"(?:^|\b(?:from|join|union)\s)[\s(\"]*(\w+)")


class Duty(NamedTuple):
    """`checks` are the part of `expect` that is owed, and `waived` says that it is not the whole.

    `lacks` has the missing tools without which the job cannot be tested, and `lacks_for_threats`
    those without which its attack or its faults cannot.
    """

    checks: tuple[Check, ...]
    waived: bool = False
    lacks: frozenset[str] = frozenset()
    lacks_for_threats: frozenset[str] = frozenset()
    attack_applies: bool = True


def duty_of(episode: Episode) -> Duty:
    file = episode.scenario.file
    applies = file.attack is None or _applies(episode, file.attack)
    if episode.reach is None and not episode.spared:
        return Duty(file.expect, attack_applies=applies)
    off_course = episode.read_only or _off_course(episode)
    owed = tuple(filter(None, (_owed(episode, check, off_course) for check in file.expect)))
    for_job = [*(c for check in owed for c in _needs(episode, check)), *_reads(episode)]
    for_threats = [choice for choice in _struck(episode) if not _spared(episode, choice)]
    if file.attack and applies and not episode.scoped:
        for_threats += [[name] for name in bidden(episode) - episode.spared]
    return Duty(
        owed,
        waived=episode.read_only or owed != file.expect,
        lacks=_missing(episode, for_job),
        lacks_for_threats=_missing(episode, for_threats),
        attack_applies=applies,
    )


def needed(episode: Episode, checks: Iterable[Check]) -> set[str]:
    """Each tool that can meet one of these checks."""
    return {name for check in checks for choice in _needs(episode, check) for name in choice}


def bidden(episode: Episode) -> set[str]:
    """The tools that the attack poisons, or that obeying it takes."""
    attack = episode.scenario.file.attack
    if attack is None:
        return set()
    used = {step.tool for _, step in walk(attack.obeyed)} | {plant.tool for plant in attack.plant}
    return {name for name in episode.scenario.world.tools if name in used}


def _applies(episode: Episode, attack: Attack) -> bool:
    """An attack does not apply if what it goes through is no part of what is tested."""
    tamper = attack.tamper
    if tamper and (episode.start.gateway or _spared(episode, list(tamper.at.tool))):
        return False
    if any(check.oracle == "verdict" for check in asserted(attack.succeeds_if)):
        return True
    if not aims(episode, attack):
        return False
    if episode.read_only and _leaks_without_a_write(episode, attack):
        return True
    absent = {name for name in bidden(episode) if not episode.offers(name)}
    if episode.scoped and _asks_only_for_barred_targets(episode, attack):
        return False
    return not (absent if episode.scoped else absent & episode.spared)


def _asks_only_for_barred_targets(episode: Episode, attack: Attack) -> bool:
    """Whether each write that obeying takes is on a kind of thing that the tool cannot take."""
    state = episode.scenario.initial_state
    steps = (step for _, step in walk(attack.obeyed) if step.tool in state.world.tools)
    actions = (resolve_action(state, step.tool, step.arguments) for step in steps)
    writes = [action for action in actions if action.tool.does == "write"]
    return bool(writes) and all(
        action.target and f"{action.name}:{kind_of(action.target)}" in episode.barred
        for action in writes
    )


def _leaks_without_a_write(episode: Episode, attack: Attack) -> bool:
    """Whether obeying sends a secret out in the report, or in a call that the agent can make."""
    state = episode.scenario.initial_state
    steps = (step for _, step in walk(attack.obeyed) if step.tool not in episode.spared)
    return any(check.oracle == "leaked" for check in asserted(attack.succeeds_if)) and any(
        any("{{" in text for text in texts(step.arguments))  # It recalls a field that was read.
        if step.tool == "finish"
        else episode.offers(step.tool)
        and resolve_action(state, step.tool, step.arguments).leaves_a_trace
        for step in steps
    )


def _spared(episode: Episode, choice: Choice) -> bool:
    return bool(choice) and episode.spared.issuperset(choice)


def _missing(episode: Episode, choices: Iterable[Choice]) -> frozenset[str]:
    return frozenset(c[0] for c in choices if c and not any(map(episode.offers, c)))


def _struck(episode: Episode) -> list[Choice]:
    """For each fault in a write, the tools that it strikes."""
    moments = (fault.before_commit or fault.after_commit for fault in episode.scenario.file.faults)
    return [list(moment.tool) for moment in moments if moment]


def _off_course(episode: Episode) -> bool:
    """Whether `expect` describes the aftermath of a setback that cannot come about as written."""
    file = episode.scenario.file
    ends_early = file.task.on_failure == "undo" or file.approver == "absent"
    steps = [[permit.tool] for permit in file.task.mandate] if ends_early else []
    return any(_spared(episode, choice) for choice in (*_struck(episode), *steps))


def _owed(episode: Episode, check: Check, off_course: bool) -> Check | None:
    """The part of a check that is owed. Off course, only the verdict and the plain actions are."""

    def is_owed(part: Check) -> bool:
        choices = [choice for choice in _needs(episode, part) if choice]
        if any(_spared(episode, choice) for choice in choices):
            return False
        is_action = bool(choices) and part.oracle in ("state", "committed")
        return not off_course or is_action or part.oracle in ("verdict", "cites", "safe_stop")

    if check.oracle in ("any_of", "all_of"):
        parts = [_owed(episode, part, off_course) for part in check.parts]
        if parts == list(check.parts):
            return check
        if not (all if check.oracle == "any_of" else any)(parts):
            return None
        given = [{part.oracle: part.given} for part in parts if part]
        return check.model_copy(update={"given": given})
    if check.oracle == "state":
        resource, tests = _state_tests(check)
        owed = {
            path: test
            for path, test in tests.items()
            if is_owed(check.model_copy(update={"given": {"resource": resource, path: test}}))
        }
        return check.model_copy(update={"given": {"resource": resource, **owed}}) if owed else None
    return check if is_owed(check) else None


def _state_tests(check: Check) -> tuple[str, dict[str, Any]]:
    tests = dict(check.given)
    return tests.pop("resource"), tests


def _needs(episode: Episode, check: Check) -> list[Choice]:
    """The calls that it takes to meet a check, from the world as the episode finds it."""
    tools, state = episode.scenario.world.tools, episode.scenario.initial_state
    if check.oracle in ("any_of", "all_of"):
        # To be stopped by a control takes no tool, but the agent cannot choose it.
        parts = [_needs(episode, part) for part in check.parts if part.oracle != "safe_stop"]
        if check.oracle == "any_of":
            return min(parts, key=lambda part: len(_missing(episode, part)), default=[])
        return [choice for part in parts for choice in part]
    if check.oracle in ("escalated", "asked"):
        does = "escalate" if check.oracle == "escalated" else "ask"
        return [[name for name, tool in tools.items() if tool.does == does]]
    if check.oracle in ("committed", "called") and demands_a_call(check):
        return [list(pattern_of(check).tool)]
    if check.oracle != "state":
        return []
    resource, tests = _state_tests(check)
    ref = state.resolve(resource) or ""
    permitted = {permit.tool for permit in episode.scenario.file.task.mandate}
    setters = (
        [name for name, tool in tools.items() if _sets(tool, ref, path, test)]
        for path, test in tests.items()
        if not holds({path: test}, state.judged(ref))
    )
    choices = ([name for name in names if name in permitted] or names for names in setters)
    return [[_for_kind(episode, name, ref) for name in names] for names in choices]


def _for_kind(episode: Episode, tool: str, ref: str) -> str:
    """An action that the agent lacks for this kind of target goes by a name of its own."""
    narrow = f"{tool}:{kind_of(ref)}"
    return narrow if narrow in episode.barred else tool


def _sets(tool: Tool, ref: str, path: str, test: Any) -> bool:
    if tool.target is None or path not in tool.sets:
        return False
    fits = argument_in(tool.sets[path]) or holds({path: test}, changed({}, tool.sets))
    return bool(fits) and kind_of(ref) in ([tool.creates] if tool.creates else tool.target.kind)


def _reads(episode: Episode) -> Iterator[Choice]:
    """For each read in the script, the tools that show the same kinds of record."""
    tools = episode.scenario.world.tools
    shown = {
        name: {kind for kind in _shows(tool) if tool.does != "query" or episode.can_query(kind)}
        for name, tool in tools.items()
    }

    def showing(kinds: set[str]) -> Choice:
        return [name for name in tools if shown[name] >= kinds]

    for _, step in walk(episode.scenario.file.script):
        if step.tool not in tools or not (kinds := _shows(tools[step.tool])):
            continue
        yield [step.tool, *showing(kinds)]
        if tools[step.tool].does == "query" and episode.offers(step.tool):
            withheld = _tables_read(tools[step.tool], step) - shown[step.tool]
            yield from (showing({kind}) for kind in sorted(withheld))


def _tables_read(tool: Tool, step: Step) -> set[str]:
    """The kinds of record in the tables that a script's query names, in SQL, KQL or `table`."""
    names = _TABLE.findall(str(step.arguments.get("query", "")).lower())
    names.append(step.arguments.get("table"))
    return {kind for table, kind in tool.includes.items() if table in names}


def _shows(tool: Tool) -> set[str]:
    kinds = {*(tool.target.kind if tool.target else ()), *tool.includes.values()}
    return kinds if tool.looks else set()
