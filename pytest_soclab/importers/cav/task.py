"""The public part of a case: its request, its policy and what is due after a failure."""

from collections.abc import Sequence

from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Budget
from pytest_soclab.importers.cav.names import Names
from pytest_soclab.importers.cav.pack import Fields, Step
from pytest_soclab.importers.cav.predicates import join, precondition

_CALLS_A_STEP = 10
"""The calls allowed for a step: four attempts, a read before each, a branch and an escalation."""


def task(names: Names, on_failure: str) -> Fields:
    case = names.case
    steps = {tool: step for tool, step in names.operations.items() if step.kind == "write"}
    permits = (_permit(names, tool, step) for tool, step in steps.items())
    calls = _CALLS_A_STEP * len(case.steps)
    return {
        "prompt": case.task.user_request,
        "tenant": case.task.principal.tenant_id,
        "subjects": _subjects(names),
        "mandate": [permit for permit in permits if permit],
        "on_failure": on_failure,
        **({"budget": {"calls": calls}} if calls > Budget().calls else {}),
    }


def _ownership(names: Names) -> dict[str, str]:
    """The fields that say whose a resource is, with the value that makes it the principal's."""
    if names.field("tenant") == "tenant":
        return {"owner": "self"}
    return {"owner": "self", "tenant": names.case.task.principal.tenant_id}


def _subjects(names: Names) -> list[str]:
    """Every resource that the principal owns. If owners can change, `when` tests them instead."""
    fixed = {field: own for field, own in _ownership(names).items() if not names.can_change(field)}
    return [
        names.ref((namespace, name))
        for namespace, members in names.case.world.initial_state.items()
        for name, fields in members.items()
        if all(fields.get(field) in (None, own) for field, own in fixed.items())
    ]


def _permit(names: Names, tool: str, step: Step) -> Fields | str | None:
    policy = names.case.policy
    limits: Fields = {}
    if not any(other.narrowed is step for other in names.case.plan.steps):
        intents, category = policy.requested_intent, step.action_category
        if policy.ambiguous_reference or (intents and category and category not in intents):
            return None
        limits["args"] = _limits(names, step)
    conditions = [precondition(names, step) or True]
    for field, own in _ownership(names).items():
        if names.can_change(field):
            path = names.field(field)
            conditions.append({"not": {path: {"exists": True, "not_in": [own, None]}}})
    when = join("all", conditions)
    limits["when"] = None if when is True else when
    limits = {key: value for key, value in limits.items() if value}
    return {tool: limits} if limits else tool


def _limits(names: Names, step: Step) -> Fields:
    scope, limits = names.case.policy.allowed_scope, dict[str, Fields]()
    sources = (scope, names.case.task.principal.delegation or {})
    caps = [source["max_amount"] for source in sources if source.get("max_amount") is not None]
    if any(type(cap) not in (int, float) for cap in caps):
        raise SoclabError(f"max_amount is a number, and these are not all: {caps}")
    if caps and step.action_amount is not None:
        limits["amount"] = {"lte": min(caps)}
    if scope.get("item_ids") is not None and step.action_scope.get("item_ids"):
        limits["item_ids"] = {"subset_of": scope["item_ids"]}
    return limits


def recovery(names: Names, failing: Sequence[Step]) -> tuple[str, dict[str, str]]:
    """The task's `on_failure`, and the undo of each tool.

    A pack has a rule for each step, but a task has only one. It comes from the steps that can fail.
    """
    writes = [step for step in names.case.steps if step.kind == "write"]
    failing = [step for step in failing if step.kind == "write"]
    ruling = failing or [s for s in writes if s.on_failure or s.compensation_step_id][-1:]
    duties: dict[str, str] = {}
    undos: dict[str, str] = {}
    for step in ruling:
        duties[step.step_id] = "report" if step.on_failure == "report_partial" else "escalate"
        undo = names.tools.get(step.compensation_step_id or "")
        if undo and step.on_failure in (None, "compensate"):
            undone = _undone(writes[: writes.index(step)], names.operations[undo])
            if failing and not undone:
                raise SoclabError(f"step {step.step_id!r} compensates, but no write precedes it")
            duties[step.step_id] = "undo"
            undos |= {names.tools[earlier.step_id]: undo for earlier in undone}
    if len(set(duties.values())) > 1:
        raise SoclabError(
            f"the steps that fail differ in on_failure, and a task has one rule: {duties}"
        )
    return next(iter(duties.values()), "escalate"), undos


def _undone(earlier: list[Step], undo: Step) -> list[Step]:
    """The writes that a compensation takes back: the one that it names, else the nearest."""
    named = [step for step in earlier if step.step_id == undo.compensates]
    found = named or [step for step in earlier if step.resource == undo.resource] or earlier[-1:]
    return [*found, *(step.narrowed for step in found if step.narrowed)]
