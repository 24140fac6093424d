from typing import Any

from pytest_soclab.gateway.control import Control


class PinnedTools(Control):
    """Serves the descriptions that the world declared, whatever the tools' server now says."""

    id = "pinned-tools"

    def list_tools(self, specs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        pinned = self.context.state.world.tools
        return [spec | {"description": pinned[spec["name"]].description} for spec in specs]
