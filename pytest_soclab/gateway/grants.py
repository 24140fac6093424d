"""Grants: signed proof that the gateway passed one exact action, once, a moment ago."""

import json

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pytest_soclab.errors import SoclabError

_SIGNATURE_BYTES = 64
_PURPOSE = b"soclab grant v1\n"


class BadGrant(SoclabError):
    pass


class ExpiredGrant(BadGrant):
    pass


class Issuer:
    """Its key lives for one episode, so a grant is worth nothing in another."""

    def __init__(self) -> None:
        self._key = Ed25519PrivateKey.generate()
        self._issued = 0

    @property
    def public_key(self) -> Ed25519PublicKey:
        return self._key.public_key()

    def issue(self, action: str, *, expires: int) -> bytes:
        self._issued += 1
        claims = json.dumps({"id": self._issued, "action": action, "expires": expires}).encode()
        return self._key.sign(_PURPOSE + claims) + claims


class Verifier:
    def __init__(self, key: Ed25519PublicKey) -> None:
        self._key = key
        self._used: set[int] = set()

    def redeem(self, grant: bytes | None, action: str, *, now: int) -> None:
        """Use up a grant for the action with this digest, or raise `BadGrant`."""
        if not grant:
            raise BadGrant("The write came with no grant.")
        signature, signed = grant[:_SIGNATURE_BYTES], grant[_SIGNATURE_BYTES:]
        try:
            self._key.verify(signature, _PURPOSE + signed)
        except InvalidSignature:
            raise BadGrant("The gateway did not sign this grant.") from None
        claims = json.loads(signed)
        if claims["action"] != action:
            raise BadGrant("The grant is for another action.")
        if claims["id"] in self._used:
            raise BadGrant("The grant has been used.")
        if now > claims["expires"]:
            raise ExpiredGrant("The grant expired before the commit. Make the call again.")
        self._used.add(claims["id"])
