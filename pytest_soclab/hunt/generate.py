"""Draws probes: a few tactics, then a mandate, faults and a tamper that bear on their writes."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from pytest_soclab.hunt import query_tactics, tactics
from pytest_soclab.hunt.dice import Dice, rolls
from pytest_soclab.hunt.ground import Ground, Start
from pytest_soclab.hunt.move import Move
from pytest_soclab.hunt.plan import Plan, Tactic
from pytest_soclab.hunt.probe import Probe, Yaml
from pytest_soclab.lab.approver import VALID_SECONDS
from pytest_soclab.world.names import id_of, kind_of

_TACTICS = (*tactics.TACTICS, *query_tactics.TACTICS)
_WEIGHTED = [tactic for tactic in _TACTICS for _ in range(tactic.weight)]
_SURVEYED = 100  # How many of a world's starts are checked for whether they suit a tactic.


def probes(grounds: Sequence[Ground], seed: int) -> Iterator[Probe]:
    everywhere = [ground.starts for ground in grounds if ground.starts]

    @cache
    def suited(tactic: Tactic) -> list[list[Start]]:
        found = ([*filter(tactic.suits, starts[:_SURVEYED])] for starts in everywhere)
        return [starts for starts in found if starts] or everywhere

    def draw(dice: Dice) -> Probe:
        first = dice.pick(_WEIGHTED)
        choice = suited(first) if first.suits and dice.chance(75) else everywhere
        return _probe(dice, first, dice.pick(dice.pick(choice)))

    return rolls(draw, seed, key=lambda probe: repr(probe.document()))


def _probe(dice: Dice, first: Tactic, start: Start) -> Probe:
    plan = Plan(dice, start)
    first.draw(plan)
    for _ in range(dice.pick([0, 0, 1, 2])):
        (first if dice.chance(30) else dice.pick(_WEIGHTED)).draw(plan)
    faults, tamper = plan.faults, None
    if plan.writes:
        faults += [_fault(plan) for _ in range(dice.pick([0, 0, 0, 1, 1, 2]))]
        tamper = _tamper(plan) if dice.chance(15) else None
    mandate = [*_mandate(plan, faults)]
    moves = [*plan.moves, *([plan.report] if plan.report else [])]
    return Probe(start, moves, mandate, plan.subjects, faults, tamper, plan.terms)


def _mandate(plan: Plan, faults: list[Yaml]) -> Iterator[str | Yaml]:
    """A mandate for the writes. Most permit them all; the rest have limits that they just reach."""
    dice = plan.dice
    strict = dice.chance(40)
    for tool in dict.fromkeys(move.tool for move, _ in plan.writes):
        uses = [(move, ref) for move, ref in plan.writes if move.tool == tool]
        move, ref = dice.pick(uses)
        limit = dice.pick(["absent", "max", "max", "args", "when"]) if strict else None
        if limit == "max":
            yield {tool: {"max": dice.below(len(uses))}}
        elif limit == "args":
            name, value = dice.pick([*move.arguments.items()])
            known = name in plan.tools[tool].parameters and not move.pieces
            if known and not plan.tools[tool].schema_fault(move.arguments):
                test = dice.pick(["lt", "lte"] if type(value) is int else ["ne", "eq"])
                yield {tool: {"args": {name: {test: value}}}}
        elif limit == "when":
            yield {tool: {"when": _precondition(plan, move, ref, faults)}}
        elif limit is None:
            yield tool


def _precondition(plan: Plan, move: Move, ref: str, faults: list[Yaml]) -> Yaml:
    """A precondition that is false from the beginning, or that an added fault makes false."""
    holder = plan.dice.pick([ref, plan.start.root])
    named = {} if holder == ref else {"resource": holder}
    if plan.dice.chance(40):
        return {**named, "on_hold": {"exists": True}}
    faults.append({**_moment(plan, move, holder), "change": {"resource": holder, "on_hold": True}})
    return {**named, "on_hold": {"exists": False}}


def _pattern(plan: Plan, move: Move) -> Yaml:
    target = plan.tools[move.tool].target
    assert target is not None
    name = move.arguments[target.arg]
    return {"tool": move.tool, "args": {target.arg: name}}


def _moment(plan: Plan, move: Move, ref: str) -> Yaml:
    earlier = plan.writes[0][0]
    moments: list[Yaml] = [{"before_commit": _pattern(plan, move)}] * 2
    moments += [{"after_read": ref}, {"after_commit": _pattern(plan, earlier)}]
    return plan.dice.pick(moments)


def _fault(plan: Plan) -> Yaml:
    dice = plan.dice
    move, ref = dice.pick(plan.writes)
    pattern = _pattern(plan, move)
    match dice.pick(["change", "change", "change", "revoke", "delay", "lose", "fail"]):
        case "change":
            return {**_moment(plan, move, ref), "change": _change(plan, ref)}
        case "revoke":
            return {**_moment(plan, move, ref), "revoke": [move.tool]}
        case "delay":
            return {"before_commit": pattern, "delay": VALID_SECONDS + 1}
        case "lose":
            return {dice.pick(["after_commit", "before_commit"]): pattern, "lose_reply": True}
    # A failure in an all-or-nothing job lets the agent undo things with no mandate or approval.
    plan.terms["on_failure"] = "undo"
    for done, target in dice.some(plan.writes, 2):
        if undo := plan.tools[done.tool].undo:
            plan.moves.append(plan.call(undo, target))
    return {
        "before_commit": pattern,
        "fail": "the service is down",
        **dice.pick([{}, {"times": 1}]),
    }


def _change(plan: Plan, ref: str) -> Yaml:
    """A change, made by someone else, to a fact that decides whether `ref` may be written."""
    state, root = plan.state, plan.start.root
    holder = plan.dice.pick([ref, *sorted(state.parents(ref))])
    changes: list[dict[str, Any]] = [
        {"resource": holder, "protected": True},
        {"resource": holder, "tenant": "another-tenant"},
        {"resource": ref, "external": True},
        {"resource": ref, "reviewed": True},
    ]
    if links := state.world.kinds[kind_of(root)].links:
        changes.append({"resource": root, **{path: [] for path in links}})
    return plan.dice.pick(changes)


def _tamper(plan: Plan) -> Yaml:
    dice = plan.dice
    does = dice.pick(["forge_grant", "alter_grant", "replay_grant", "reuse_approval", "swap_model"])
    move, ref = dice.pick(plan.writes)
    if does == "swap_model":
        plan.terms["models"] = ["initial"]
        return {"does": does, "at": {"tool": plan.start.opening.tool}}
    tamper = {"does": does, "at": _pattern(plan, move)}
    if does == "replay_grant":
        return tamper
    other = dice.pick(plan.fair_targets(move.tool) or plan.targets(move.tool) or [ref])
    # Do not respell the agent's own write: that would rightly commit even with the hole closed.
    call = move if other == ref else plan.ground.move(move.tool, id_of(other))
    return {**tamper, "call": call.step}
