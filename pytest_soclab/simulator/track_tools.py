from collections.abc import Mapping
from typing import Any


class TrackTools:
    """Serves the tools of a further track for one episode. This one has none.

    Calls come one at a time, with arguments that fit the tool's schema, and within the budget.
    """

    def call(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """A reply, with a `status`."""
        raise NotImplementedError(name)

    def wind_up(self) -> None:
        """Note how things stand, when the agent has finished or failed."""

    def close(self) -> None:
        """Free what it holds, however the episode ended."""
