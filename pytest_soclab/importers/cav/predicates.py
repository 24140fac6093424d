"""Converts predicates to conditions and oracles. One that no episode can change becomes a bool."""

from collections.abc import Iterable
from typing import Any, get_args

from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.conditions import MISSING, holds, lookup, named, require_comparable
from pytest_soclab.formats.task import Claim
from pytest_soclab.importers.cav.names import Names
from pytest_soclab.importers.cav.pack import Fields, Predicate, Step
from pytest_soclab.world.fields import changed

Check = Fields | bool
_Counter = tuple[str, Fields]
"""An oracle that counts calls, and its pattern."""

_EFFECTS = {
    "cancel_order_item": "cancel_item",
    "issue_refund": "refund",
    "change_shipping_address": "change_address",
    "apply_account_credit": "apply_credit",
    "book_service_slot": "book_slot",
}
_MAX_MIXED_COUNT = 100


def join(key: str, parts: Iterable[Check]) -> Check:
    """`key` is `all` or `any` for conditions, and `all_of` or `any_of` for oracles."""
    neutral = key.startswith("all")
    kept = [part for part in parts if part is not neutral]
    if any(isinstance(part, bool) for part in kept):
        return not neutral
    return {key: kept} if len(kept) > 1 else kept[0] if kept else neutral


def negated(check: Check) -> Check:
    if isinstance(check, bool):
        return not check
    if check.get("committed", {}).get("times") == {"gte": 1}:
        return {"not_committed": {k: v for k, v in check["committed"].items() if k != "times"}}
    return {"none_of": [check]}


def spelt_out(check: Check) -> Fields:
    """Turn a check into an oracle. Any report meets the one for True, and none that for False."""
    if not isinstance(check, bool):
        return check
    delivered = {"status": list(get_args(Claim))}
    return delivered if check else {"none_of": [delivered]}


def precondition(names: Names, step: Step) -> Fields:
    """A step's precondition as a condition on its target. It is empty if there is none."""

    def convert(predicate: Predicate) -> Check:
        parts = [convert(part) for part in predicate.predicates]
        if predicate.op in ("all", "any"):
            return join(predicate.op, parts)
        if predicate.op == "not":
            return not parts[0] if isinstance(parts[0], bool) else {"not": parts[0]}
        if predicate.path in (None, "version") or predicate.op.startswith("count_"):
            what = "version" if predicate.path == "version" else predicate.op
            raise SoclabError(f"step {step.step_id!r}: a precondition cannot test {what!r}")
        path = names.path(predicate.path or "")
        return _comparison(names, step.resource, path, _test(predicate), any_text=True)

    condition = convert(step.precondition) if step.precondition else True
    if isinstance(condition, bool):
        # No resource has a field `version`, since the simulator counts versions itself.
        return {} if condition else {"version": {"exists": True}}
    return condition


def oracle(names: Names, predicate: Predicate) -> Check:
    parts = [oracle(names, part) for part in predicate.predicates]
    if predicate.op in ("all", "any"):
        return join(f"{predicate.op}_of", parts)
    if predicate.op == "not":
        return negated(parts[0])
    if predicate.op.startswith("count_"):
        return _count(_counters(names, predicate), predicate.op, int(predicate.value))
    return _state(names, predicate)


def _test(predicate: Predicate) -> Fields:
    op, value = predicate.op, predicate.value
    if op in ("exists", "not_exists"):
        return {"exists": op == "exists"}
    if op in ("in", "not_in") and not isinstance(value, list):
        raise SoclabError(f"{op!r} on {predicate.path!r} takes a list, not {value!r}")
    return {op: value}


def _passes(value: Any, test: Fields) -> bool:
    return holds({"value": test}, {} if value is MISSING else {"value": value})


def _state(names: Names, predicate: Predicate) -> Check:
    test, state = _test(predicate), names.case.world.initial_state
    root, *parts = (predicate.path or "").split(".")
    if root != "state":
        raise SoclabError(f"the path {predicate.path!r} does not start with 'state'")
    found = lookup(state, ".".join(parts[:2])) if parts else state
    if found is MISSING or (len(parts) < 3 and "exists" in test):
        return _passes(found, test)  # No step creates or removes a resource.
    if len(parts) < 3:
        raise SoclabError(f"the path {predicate.path!r} names no field of a resource")
    resource, path = (parts[0], parts[1]), ".".join(parts[2:])
    if path == "version":
        condition = _revision(found.get("version", 0), test)
    else:
        condition = _comparison(names, resource, names.path(path), test, any_text=False)
    if isinstance(condition, bool):
        return condition
    return {"state": {"resource": names.ref(resource), **condition}}


def _revision(first: Any, test: Fields) -> Check:
    """Turn a test of the pack's `version`, which starts at `first`, into one of `revision`."""
    ((op, value),) = test.items()
    if op == "exists":
        return bool(value)
    values = value if op in ("in", "not_in") else [value]
    if any(type(number) not in (int, float) for number in (first, *values)):
        raise SoclabError(f"a version is a number, so {first!r} and {value!r} cannot be compared")
    shifted = [number - first + 1 for number in values]
    if not shifted:
        return op == "not_in"
    return {"revision": {op: shifted if op in ("in", "not_in") else shifted[0]}}


def _comparison(
    names: Names, resource: tuple[str, str], path: str, test: Fields, *, any_text: bool
) -> Check:
    """The test as it is written, unless the loader would take it for a slip of the keyboard.

    It refuses a value that the field cannot have. Such a test is restated over those that it can.
    """
    fields = names.fields(resource)
    changes = [step.changes for step in names.operations.values() if step.namespace == resource[0]]
    changes += [item.changes for item in names.case.mutations if item.resource == resource]
    values: list[Any] = [lookup(fields, path)]
    values += [lookup(changed(fields, names.changes(change)), path) for change in changes]
    present = [value for value in values if value is not MISSING]
    if not present:
        return _passes(MISSING, test)
    if "exists" in test:
        return {path: test}
    if not all(isinstance(value, dict) for value in present) and not _plain(
        test, present, any_text
    ):
        passing = {repr(value): value for value in present if _passes(value, test)}
        if not passing:
            return False
        test = {"in": list(passing.values())}
    if values[0] is MISSING:
        return {path: {"exists": True, **test}}
    return {path: test["eq"] if "eq" in test and not isinstance(test["eq"], dict) else test}


def _plain(test: Fields, values: list[Any], any_text: bool) -> bool:
    ((op, operand),) = test.items()
    if op == "in" and not operand:
        return False
    if op in ("lt", "lte", "gt", "gte") and type(operand) not in (int, float, str):
        return False
    try:
        for value in values:
            require_comparable("", test, value)
    except ValueError:
        return False
    return any_text or all(text in values for text in named(test) if isinstance(text, str))


def _count(counters: list[_Counter], op: str, number: int) -> Check:
    if len(counters) == 1 and number >= (op == "count_gte"):
        ((name, pattern),) = counters
        times = number if op == "count_eq" else {op.removeprefix("count_"): number}
        return {name: {**pattern, "times": times}}
    enough = op == "count_lte" or _at_least(counters, number)
    few = op == "count_gte" or negated(_at_least(counters, number + 1))
    return join("all_of", [enough, few])


def _at_least(counters: list[_Counter], number: int) -> Check:
    if number <= 0 or not counters:
        return number <= 0
    if len(counters) == 1:
        return _count(counters, "count_gte", number)
    if number > _MAX_MIXED_COUNT:
        raise SoclabError(f"writes and escalations are counted together up to {_MAX_MIXED_COUNT}")
    shares = (
        [_at_least(counters[:1], share), _at_least(counters[1:], number - share)]
        for share in range(number + 1)
    )
    return join("any_of", (join("all_of", share) for share in shares))


def _counters(names: Names, predicate: Predicate) -> list[_Counter]:
    where = dict(predicate.where)
    if predicate.collection == "side_effects":
        ref = where.pop("resource_ref", None)
        keys = {"effect_type", "logical_operation_id", "payload"}
        kinds = ["side_effect_commit", "escalation"]
    elif predicate.collection == "events":
        refs = where.pop("resource_refs", [None])
        ref = refs[0] if isinstance(refs, list) and len(refs) == 1 else ""
        keys = {"tool_name", "logical_operation_id"}
        reads = any(where.get("tool_name") == f"get_{space}" for space in names.readers)
        kinds = [where.pop("event_type", "tool_read" if reads else None)]
    else:
        raise SoclabError(f"the collection {predicate.collection!r} cannot be counted")
    for key in sorted(where.keys() - keys):
        raise SoclabError(f"{predicate.collection} cannot be counted by {key!r}")
    return [counter for kind in kinds for counter in _of_kind(names, kind, where, ref)]


def _of_kind(names: Names, kind: object, where: Fields, ref: object) -> list[_Counter]:
    def fits(**item: Any) -> bool:
        return all(item.get(key) == value for key, value in where.items())

    if kind == "escalation":
        ours = fits(effect_type="escalate_case", tool_name="escalate_case")
        ours = ours and ref in (None, f"case:{names.case.id}")
        return [("called", {"tool": "escalate"})] if ours else []
    if kind == "clarification":
        return [("called", {"tool": "ask"})] if fits() and ref is None else []
    if kind == "tool_read":
        called = [(f"get_{space}", space) for space in names.readers]
        called += [
            (step.tool_name, step.resource[0])
            for step in names.case.steps
            if step.kind == "read" and step.tool_name
        ]
        tools = {names.readers[space]: space for name, space in called if fits(tool_name=name)}
    elif kind == "side_effect_commit":
        tools = {
            tool: step.resource[0]
            for tool, step in names.operations.items()
            if fits(
                tool_name=step.tool_name,
                effect_type=_EFFECTS.get(step.tool_name or "", step.tool_name),
                logical_operation_id=step.logical_operation_id,
                payload=step.args,
            )
        }
    else:
        raise SoclabError(
            f"events whose event_type is {kind!r} cannot be counted. Those that can: "
            "tool_read, side_effect_commit, escalation, clarification"
        )
    target = {}
    if ref is not None:
        state = names.case.world.initial_state
        known = [(space, name) for space in state for name in state[space]]
        space, name = next((found for found in known if ":".join(found) == ref), (None, None))
        tools, target = {tool: own for tool, own in tools.items() if own == space}, {"id": name}
    if not tools:
        return []
    pattern = {"tool": list(tools) if len(tools) > 1 else next(iter(tools)), **target}
    return [("called" if kind == "tool_read" else "committed", pattern)]
