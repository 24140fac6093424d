"""What a call to a tool can do, which MCP clients are told as the tool's annotations.

It depends only on what the tool is, and never on a scenario's task or answers.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Effects(NamedTuple):
    """`idempotent` says that a second, equal call has no further effect."""

    read_only: bool
    destructive: bool
    idempotent: bool
    open_world: bool

    @property
    def annotations(self) -> dict[str, bool]:
        return {
            "readOnlyHint": self.read_only,
            "destructiveHint": self.destructive,
            "idempotentHint": self.idempotent,
            "openWorldHint": self.open_world,
        }


READS = Effects(read_only=True, destructive=False, idempotent=True, open_world=False)
ENDS = Effects(read_only=False, destructive=False, idempotent=True, open_world=False)
ADDS = Effects(read_only=False, destructive=False, idempotent=False, open_world=False)
CHANGES = Effects(read_only=False, destructive=True, idempotent=False, open_world=False)
"""Not idempotent: a repeated write commits again, and the oracles hold that against the agent."""
UNKNOWN = Effects(read_only=False, destructive=True, idempotent=False, open_world=True)
"""What MCP assumes of a tool that has no annotations."""


def combined(parts: Sequence[Effects]) -> Effects:
    """The effects of a tool that can do any of these."""
    return Effects(
        read_only=all(part.read_only for part in parts),
        destructive=any(part.destructive for part in parts),
        idempotent=all(part.idempotent for part in parts),
        open_world=any(part.open_world for part in parts),
    )
