"""All that a gateway may know of the systems behind it."""

from collections.abc import Callable
from typing import Any, Protocol

from pytest_soclab.record.replies import Reply, Served
from pytest_soclab.world.action import Action
from pytest_soclab.world.state import State


class Backend(Protocol):
    def specs(self) -> list[dict[str, Any]]:
        """The tools, as their server describes them."""

    def execute(self, action: Action, grant: bytes | None = None) -> Served:
        """Carry out a call. `grant` goes with a write to the conditions at commit."""

    def commit_only_if(self, condition: Callable[[Action, bytes | None], Reply | None]) -> None:
        """Ask this just before each write commits, whoever sent it. A reply stops the commit."""

    @property
    def state(self) -> State:
        """The resources as they are now. Looking one up here is not a read."""

    @property
    def ledger(self) -> tuple[Action, ...]:
        """Each write that has committed, in order."""

    @property
    def revoked(self) -> frozenset[str]:
        """The tools that have been taken out of the mandate since the task began."""
