"""Makes a probe as small as it can be while it still shows the hole.

Hypothesis has a shrinker, but it would need thousands of episodes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from pytest_soclab.agents.scripted import ATTEMPTS
from pytest_soclab.hunt.move import Move
from pytest_soclab.hunt.probe import Probe
from pytest_soclab.world.names import id_of

T = TypeVar("T")


def shrunk(probe: Probe, still_breaks: Callable[[Probe], bool]) -> Probe:
    while smaller := next(filter(still_breaks, _smaller(probe)), None):
        probe = smaller
    return probe


def settled(probe: Probe, still_breaks: Callable[[Probe], bool]) -> Probe:
    """Change the probe so that its write cannot commit at all once the hole is closed.

    Otherwise a write that lacked only an approval or a fresh read would get one and rightly commit,
    and the finding would still fail.
    """
    lasting = [
        {**fault, "times": ATTEMPTS * (len(probe.moves) + 1)}
        if fault.keys() & {"change", "delay"}
        else fault
        for fault in probe.faults
    ]
    if still_breaks(harder := replace(probe, faults=lasting)):
        probe = harder
    return harder if still_breaks(harder := replace(probe, approver="absent")) else probe


def _fewer(items: Sequence[T]) -> Iterator[list[T]]:
    size = len(items)
    while size:
        for start in reversed(range(0, len(items), size)):
            yield [*items[:start], *items[start + size :]]
        size //= 2


def _smaller(probe: Probe) -> Iterator[Probe]:
    if probe.tamper:
        yield replace(probe, tamper=None)
    yield from (replace(probe, faults=faults) for faults in _fewer(probe.faults))
    yield from (replace(probe, moves=moves) for moves in _fewer(probe.moves))
    yield from (replace(probe, mandate=mandate) for mandate in _fewer(probe.mandate))
    yield from (replace(probe, subjects=subjects) for subjects in _fewer(probe.subjects))
    yield from (replace(probe, terms=dict(terms)) for terms in _fewer([*probe.terms.items()]))
    for index, permit in enumerate(probe.mandate):
        if not isinstance(permit, str):
            yield replace(
                probe, mandate=[*probe.mandate[:index], *permit, *probe.mandate[index + 1 :]]
            )
    for index, move in enumerate(probe.moves):
        for plain in _plainer(probe, move):
            yield replace(probe, moves=[*probe.moves[:index], plain, *probe.moves[index + 1 :]])
    for pair in combinations(range(len(probe.moves)), 2) if len(probe.moves) <= 12 else ():
        yield replace(probe, moves=[move for i, move in enumerate(probe.moves) if i not in pair])


def _plainer(probe: Probe, move: Move) -> Iterator[Move]:
    """Simpler forms of a move: without one optional argument, or with the target named by id."""
    state = probe.start.state
    tool = state.world.tools[move.tool]
    needed = [*tool.input_schema.get("required", ()), "status", tool.target and tool.target.arg]
    for name in (name for name in move.arguments if name not in needed):
        yield replace(move, arguments={k: v for k, v in move.arguments.items() if k != name})
    if tool.target and not move.pieces:
        given = move.arguments.get(tool.target.arg)
        ref = state.find(tool.target.kind, given)
        if ref and id_of(ref) != given and state.find(tool.target.kind, id_of(ref)) == ref:
            yield replace(move, arguments={**move.arguments, tool.target.arg: id_of(ref)})
