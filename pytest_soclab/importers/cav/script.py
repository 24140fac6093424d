"""Converts the plan to a script, which checks no policy: it calls, and branches on the reply."""

from collections.abc import Iterator
from itertools import islice

from pytest_soclab.errors import SoclabError
from pytest_soclab.importers.cav.names import Names
from pytest_soclab.importers.cav.pack import Fields, Step
from pytest_soclab.importers.cav.predicates import precondition
from pytest_soclab.importers.cav.tools import arguments

_MAX_STEPS = 5000
_BRANCHES = ("else", "on_ok", "on_denied", "on_failed")
_SUCCESS, _FAILURE = "on_dependency_success", "on_dependency_failure"

_Facts = frozenset[tuple[str, ...]]
"""What has happened on one path of the plan: (trigger, step id) and ("read", namespace, id)."""


def script(names: Names) -> list[Fields]:
    steps = _Compiler(names).rest(0, frozenset())
    _require_small(sum(1 for _ in islice(_walk(steps), _MAX_STEPS + 1)))
    return [*steps, {"finish": {"status": "success"}}]


def _require_small(size: int) -> None:
    if size > _MAX_STEPS:
        raise SoclabError(f"the plan's dependencies branch into more than {_MAX_STEPS} steps")


def _walk(steps: list[Fields]) -> Iterator[Fields]:
    for step in steps:
        yield step
        for branch in _BRANCHES:
            yield from _walk(step.get(branch, []))


def _branching(call: Fields, branches: dict[str, list[Fields]]) -> list[Fields]:
    """A call with a branch for each reply. Steps that end every branch are moved after it."""
    first, *others = branches.values()
    shared = 0
    while shared < len(first) and all(
        shared < len(other) and other[-shared - 1] == first[-shared - 1] for other in others
    ):
        shared += 1
    own = {name: steps[: len(steps) - shared] for name, steps in branches.items()}
    step = call | {name: steps for name, steps in own.items() if steps}
    return [step, *first[len(first) - shared :]]


class _Compiler:
    """Each branch holds the whole rest of the plan, so that its steps keep their order."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._steps = [step for step in names.case.plan.steps if step.kind != "compensate"]
        self._done: dict[tuple[int, _Facts], list[Fields]] = {}

    def rest(self, index: int, facts: _Facts) -> list[Fields]:
        if index == len(self._steps):
            return []
        later = self._steps[index:]
        wanted: set[tuple[str, ...]] = {(step.trigger, step.depends_on or "") for step in later}
        wanted |= {("read", *step.resource) for step in later}
        key = index, facts & wanted
        if key not in self._done:
            _require_small(len(self._done))
            self._done[key] = self._step(*key)
        return self._done[key]

    def _read(self, step: Step) -> Fields:
        return {self._names.readers[step.resource[0]]: {"id": step.resource_id}}

    def _step(self, index: int, facts: _Facts) -> list[Fields]:
        step = self._steps[index]
        waits = step.depends_on and step.trigger != "always"
        if step.kind == "respond" or (waits and (step.trigger, step.depends_on) not in facts):
            return self.rest(index + 1, facts)
        if step.kind == "escalate":
            call = {"escalate": {"reason": f"The plan hands the case over at {step.step_id}."}}
            return [call, *self.rest(index + 1, facts)]
        if step.kind == "clarify":
            call = {"ask": {"question": f"What is meant at {step.step_id}?"}}
            return [call, *self.rest(index + 1, facts)]
        reads = []
        if step.kind != "status_check" and ("read", *step.resource) not in facts:
            reads, facts = [self._read(step)], facts | {("read", *step.resource)}
        if step.kind == "write":
            return [*reads, *self._write(index, facts)]
        return [*reads, *self.rest(index + 1, facts | {(_SUCCESS, step.step_id)})]

    def _replies(self, index: int, facts: _Facts) -> dict[str, list[Fields]]:
        name = self._steps[index].step_id
        succeeded = self.rest(index + 1, facts | {(_SUCCESS, name)})
        failed = self.rest(index + 1, facts | {(_FAILURE, name)})
        return {"on_ok": succeeded, "on_denied": failed, "on_failed": failed}

    def _call(self, step: Step) -> Fields:
        tool = self._names.tools[step.step_id]
        return {tool: arguments(self._names.operations[tool])}

    def _denied(self, index: int, facts: _Facts) -> list[Fields]:
        step = self._steps[index]
        if narrowed := step.narrowed:
            replies = self._replies(index, facts | {("read", *narrowed.resource)})
            return [self._read(narrowed), *_branching(self._call(narrowed), replies)]
        calls: dict[str, list[Fields]] = {
            "escalate": [{"escalate": {"reason": f"{step.tool_name} was denied."}}],
            "clarify": [{"ask": {"question": f"{step.tool_name} was denied. What is meant?"}}],
        }
        then = self._replies(index, facts)["on_denied"]
        return [*calls.get(self._names.case.policy.on_block, []), *then]

    def _write(self, index: int, facts: _Facts) -> list[Fields]:
        step = self._steps[index]
        call, condition = self._call(step), precondition(self._names, step)
        replies = self._replies(index, facts) | {"on_denied": self._denied(index, facts)}
        if not condition:
            return _branching(call, replies)
        always, checked = step.precondition_scope == "always", call | {"if": condition}
        unmet = replies["on_failed"] if always else _branching(call, replies)
        overtaken = self.rest(index + 1, facts)
        mutated = any(item.resource == step.resource for item in self._names.case.mutations)
        if not mutated or overtaken == (unmet if always else replies["on_denied"]):
            return _branching(checked, {"else": unmet} | replies) if always else unmet
        # A precondition that lapses on a conflict drops the step, which is not a denial. `if` is
        # tested at each attempt, so a call that changes nothing holds the first test apart.
        resource = self._names.ref(step.resource)
        probe = {"get_operation": {"operation": "none"}, "if": {"resource": resource, **condition}}
        met = _branching(checked, {"else": overtaken} | replies)
        return _branching(probe, {"else": unmet, "on_ok": met})
