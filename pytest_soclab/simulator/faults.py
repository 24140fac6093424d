"""Which of a scenario's faults are due."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from pytest_soclab.formats.scenario import Fault
from pytest_soclab.world.action import Action, matches
from pytest_soclab.world.state import State


class Faults:
    """A fault fires once, or as many `times` as it says. A failure with no `times` lasts."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self._faults = faults
        self._fired = [0] * len(faults)

    def _take(self, index: int) -> bool:
        fault = self._faults[index]
        lasting = fault.fail is not None and fault.times is None
        self._fired[index] += 1
        return lasting or self._fired[index] <= (fault.times or 1)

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
        for index, fault in enumerate(self._faults):
            pattern = getattr(fault, moment)
            if pattern and matches(pattern, action, state) and self._take(index):
                yield fault
