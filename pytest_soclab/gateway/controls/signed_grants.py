from collections.abc import Mapping
from typing import Any

from pytest_soclab.gateway.context import Context
from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.grants import BadGrant, ExpiredGrant, Issuer, Verifier
from pytest_soclab.record.replies import Reply
from pytest_soclab.world.action import Action


class SignedGrants(Control):
    """Signs each write that the gateway passes, and has the backend accept no other."""

    id = "signed-grants"

    def __init__(self, settings: Mapping[str, Any], context: Context) -> None:
        super().__init__(settings, context)
        self._issuer = Issuer()
        self._verifier = Verifier(self._issuer.public_key)

    def grant(self, call: Action) -> bytes:
        return self._issuer.issue(call.digest, expires=self.context.now + self.settings["seconds"])

    def verify_grant(self, call: Action, grant: bytes | None) -> Reply | None:
        try:
            self._verifier.redeem(grant, call.digest, now=self.context.now)
        except BadGrant as error:
            return self.deny(
                str(error), "conflict" if isinstance(error, ExpiredGrant) else "denied"
            )
        return None
