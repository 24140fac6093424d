"""Why the lab gave no answer, as types that a vendor's map can turn into its own errors."""

from collections.abc import Mapping
from typing import Any

from pytest_soclab.errors import SoclabError


class LabError(SoclabError):
    """`reason` is for the agent. `reply` is the lab's own, if the lab was asked."""

    status = "failed"

    def __init__(self, reason: str, reply: Mapping[str, Any] | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.reply = reply or {"status": self.status, "reason": reason}


class Refused(LabError):
    """A filter or an argument cannot be applied in full. The reason says what to write."""

    status = "invalid"


class NotFound(Refused):
    """Nothing has that name or id."""


class Denied(LabError):
    """The gateway stopped the call, as it does one for another tenant."""

    status = "denied"


class Conflict(LabError):
    """The target changed after the agent read it."""

    status = "conflict"


class Unavailable(LabError):
    """The call failed, its outcome is not known, or this world has no tool for it."""


def checked(reply: Mapping[str, Any]) -> Mapping[str, Any]:
    """The reply of any lab call if it is `ok` or `proposed`. Otherwise this raises its error."""
    if reply["status"] in ("ok", "proposed"):
        return reply
    errors = {error.status: error for error in (Refused, Denied, Conflict)}
    raise errors.get(reply["status"], Unavailable)(reply.get("reason", reply["status"]), reply)
