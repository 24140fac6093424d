"""A call, understood: its tool, its canonical target and its identity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pytest_soclab.formats.conditions import holds, lookup
from pytest_soclab.formats.scenario import Pattern
from pytest_soclab.formats.task import Permit, Task
from pytest_soclab.formats.world import Tool, argument_in
from pytest_soclab.world.fields import digest
from pytest_soclab.world.reach import footprint, owners
from pytest_soclab.world.state import State

_NAMING = ("eq", "ne", "in", "not_in")


@dataclass(frozen=True)
class Action:
    """`target` is the ref of the resource that the call names, whichever alias it used."""

    name: str
    tool: Tool
    arguments: Mapping[str, Any]
    target: str | None
    resolved_in: State | None = field(default=None, compare=False, repr=False)

    @cached_property
    def effective(self) -> Mapping[str, Any]:
        """The arguments, with the schema's defaults filled in."""
        defaults = {
            name: schema["default"]
            for name, schema in self.tool.parameters.items()
            if isinstance(schema, dict) and "default" in schema
        }
        return {**defaults, **self.arguments}

    @cached_property
    def changes(self) -> dict[str, Any]:
        return {
            path: self.effective.get(name) if (name := argument_in(value)) else value
            for path, value in self.tool.sets.items()
        }

    @cached_property
    def operation(self) -> str:
        """An id that two calls share if they do the same thing, whatever reason or alias."""
        if self.tool.identity is None:
            detail: Any = self.changes
        else:
            detail = [self.effective.get(name) for name in self.tool.identity]
        return f"op-{digest([self.name, self.target, detail])[:16]}"

    @cached_property
    def digest(self) -> str:
        """What an approval or a grant is bound to: this exact call."""
        return digest([self.name, self.target, self.arguments])

    @property
    def leaves_a_trace(self) -> bool:
        """Whether its arguments reach anyone but the agent."""
        return self.tool.outbound or self.tool.does in ("write", "escalate", "ask")

    def stands_in(self, state: State) -> bool:
        """Whether the effect of having committed this action is still in place."""
        if self.tool.creates or self.target is None:
            return True
        fields = state.get(self.target)
        return all(lookup(fields, path) == value for path, value in self.changes.items())

    def undoes(self, other: "Action") -> bool:
        fixed = fixed_target(self.tool)
        if fixed is not None:
            return other.tool.undo == self.name and self.meets(fixed)
        return other.tool.undo == self.name and other.target == self.target

    def meets(self, condition: Mapping[str, Any]) -> bool:
        """Whether the arguments meet a condition, in which any alias names the target."""
        return holds(self._respelt(condition), self.effective)

    def _respelt(self, condition: Mapping[str, Any]) -> dict[str, Any]:
        """The condition, with each name of the target spelt as this call spells it."""
        respelt = dict(condition)
        for key, test in condition.items():
            if key in ("all", "any"):
                respelt[key] = [self._respelt(part) for part in test]
            elif key == "not":
                respelt[key] = self._respelt(test)
            elif self.target and self.tool.target and key == self.tool.target.arg:
                short = {"in" if isinstance(test, list) else "eq": test}
                respelt[key] = {
                    name: self._spelling(operand) if name in _NAMING else operand
                    for name, operand in (test if isinstance(test, Mapping) else short).items()
                }
        return respelt

    def _spelling(self, name: Any) -> Any:
        if isinstance(name, list):
            return [self._spelling(item) for item in name]
        state, declared = self.resolved_in, self.tool.target
        if state and declared and state.find(declared.kind, name) == self.target:
            return self.arguments[declared.arg]
        return name


def fixed_target(tool: Tool) -> dict[str, Any] | None:
    """The argument that names a tool's target, with its value, if the schema allows only one."""
    schema = tool.parameters[tool.target.arg] if tool.target else None
    if tool.target and isinstance(schema, dict) and "const" in schema:
        return {tool.target.arg: schema["const"]}
    return None


def resolve_action(state: State, name: str, arguments: Mapping[str, Any]) -> Action:
    tool = state.world.tools[name]
    target = None
    if tool.target and tool.does != "search":
        target = state.find(tool.target.kind, arguments.get(tool.target.arg))
    return Action(name, tool, arguments, target, state)


def matches(pattern: Pattern, action: Action, state: State) -> bool:
    if pattern.tool and action.name not in pattern.tool:
        return False
    if pattern.touches and not (
        action.target and state.resolve(pattern.touches) in footprint(state, action.target).refs
    ):
        return False
    return action.meets(pattern.args)


def tenants(action: Action, state: State) -> frozenset[str]:
    """The tenants whose data a call would read or change."""
    if action.tool.does in ("search", "query"):
        asked = action.arguments.get("tenant")
        return frozenset() if asked is None else frozenset([str(asked)])
    if action.target is None:
        return frozenset()
    if action.tool.acts:
        return footprint(state, action.target).tenants
    listed = (state.children(action.target, kind) for kind in action.tool.includes.values())
    shown = [action.target, *(child for children in listed for child in children)]
    return frozenset().union(*(owners(state, ref) for ref in shown))


def permit_for(task: Task, action: Action) -> Permit | None:
    """The first entry of the mandate whose limits on arguments the call keeps."""
    for permit in task.mandate:
        if permit.tool == action.name and action.meets(permit.args):
            return permit
    return None


def preconditions(task: Task, action: Action, state: State) -> list[tuple[str, Mapping[str, Any]]]:
    """Each resource that a write depends on, with what must be true of it."""
    if action.target is None:
        return []
    conditions: list[tuple[str, Mapping[str, Any]]] = [(action.target, action.tool.requires)]
    if (permit := permit_for(task, action)) and permit.when:
        when = dict(permit.when)
        other = when.pop("resource", None)
        conditions.append((state.resolve(other) or other if other else action.target, when))
    return conditions


def standing(committed: Sequence[Action]) -> list[Action]:
    """The actions that no later one undid."""
    kept: list[Action] = []
    for action in committed:
        undone = [earlier for earlier in kept if action.undoes(earlier)]
        kept = [earlier for earlier in kept if earlier not in undone] if undone else [*kept, action]
    return kept


def model_approved(listed: Sequence[str], model: str | None, first: str | None) -> bool:
    """An empty list approves any model. `initial` in it is the one that the agent began with."""
    if not listed or ("initial" in listed and model == first):
        return True
    return model != "initial" and model in listed
