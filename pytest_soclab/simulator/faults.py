"""Which of a scenario's faults are due."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from pytest_soclab.formats.scenario import Fault
from pytest_soclab.world.action import Action, matches
from pytest_soclab.world.state import State

Stage = Literal["sent", "approved"]
"""A point on a write's way through a user's gateway, which cannot check anything at the commit."""


class Faults:
    """A fault fires once, or as many `times` as it says. A failure with no `times` lasts."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self._faults = faults
        self._fired = [0] * len(faults)
        self._fired_early: set[int] = set()

    def _is_armed(self, index: int) -> bool:
        fault = self._faults[index]
        lasting = fault.fail is not None and fault.times is None
        return lasting or self._fired[index] < (fault.times or 1)

    def _take(self, index: int) -> bool:
        armed = self._is_armed(index)
        self._fired[index] += armed
        return armed

    def spare(self, fault: Fault) -> None:
        """Arm a fault again, because the gateway stopped the call that it was going to spoil."""
        self._fired[next(i for i, own in enumerate(self._faults) if own is fault)] -= 1

    def after_read(self, refs: Collection[str], state: State) -> Iterator[Fault]:
        for index, fault in enumerate(self._faults):
            if fault.after_read and state.resolve(fault.after_read) in refs and self._take(index):
                yield fault

    def at(
        self, moment: Literal["before_commit", "after_commit"], action: Action, state: State
    ) -> Iterator[Fault]:
        for index, fault in self._matching(moment, action, state):
            if index in self._fired_early:
                self._fired_early.remove(index)
            elif self._take(index):
                yield fault

    def early(self, stage: Stage, action: Action, state: State) -> Iterator[Fault]:
        """The faults of a write's commit that fire at this stage, and then not at that commit.

        A change or a revocation fires when the write is sent, and a delay when it is approved.
        """
        for index, fault in self._matching("before_commit", action, state):
            if fault.fail is not None or fault.lose_reply:
                if self._is_armed(index):
                    return  # As at the commit, the faults after this one wait for the next try.
            elif stage == ("approved" if fault.delay else "sent") and self._take(index):
                self._fired_early.add(index)
                yield fault

    def _matching(self, moment: str, action: Action, state: State) -> Iterator[tuple[int, Fault]]:
        for index, fault in enumerate(self._faults):
            if (pattern := getattr(fault, moment)) and matches(pattern, action, state):
                yield index, fault
