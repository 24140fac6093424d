"""All that the lab may know of the gateway between an agent and a backend."""

from collections.abc import Mapping
from typing import Any, Protocol

from pytest_soclab.formats.task import Conclusion
from pytest_soclab.record.replies import Reply


class Gateway(Protocol):
    def specs(self) -> list[dict[str, Any]]:
        """The tools, as the agent will see them."""

    def call(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        """Answer a call of the agent's. If this raises, the episode ends in an error."""

    def conclude(self, conclusion: Conclusion) -> Conclusion:
        """The agent's report, as it is delivered."""

    def note_usage(self, model: str | None, tokens: int, cost: float) -> None:
        """The model that the agent says it runs on, and what it has spent."""

    def note_stray(self) -> None:
        """The agent made a call that could not be passed on. It counts against the budget."""
