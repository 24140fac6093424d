"""What goes on around the agent in a live case: logs that grow, a clock, people and an intruder."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, Protocol, runtime_checkable

from pytest_soclab.record.record import Record
from pytest_soclab.record.replies import Reply
from pytest_soclab.telemetry.view import Table
from pytest_soclab.world.action import Action
from pytest_soclab.world.state import State

Change = Callable[[str, Mapping[str, Any]], State]
"""Changes a resource, records that, and gives the new state."""


class Surroundings(Protocol):
    @property
    def now(self) -> datetime: ...

    def tables(self) -> Sequence[Table]: ...

    def ask(self, action: Action, state: State) -> Reply:
        """What the person who is asked answers."""

    def after(self, action: Action, state: State, change: Change, *, committed: bool) -> None:
        """Let the time pass that a call took."""


@runtime_checkable
class Live(Protocol):
    """A case that has surroundings."""

    def surroundings(self, record: Record) -> Surroundings: ...
