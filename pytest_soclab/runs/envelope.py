"""A DSSE envelope round an in-toto statement, with one Ed25519 signature."""

import base64
import json
from typing import NamedTuple, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pytest_soclab.errors import SoclabError
from pytest_soclab.runs.keys import key_id

PAYLOAD_TYPE = "application/vnd.in-toto+json"


class BadEnvelope(SoclabError):
    pass


def _signed_bytes(payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    return b"DSSEv1 %d %b %d %b" % (len(PAYLOAD_TYPE), PAYLOAD_TYPE.encode(), len(payload), payload)


class Envelope(NamedTuple):
    payload: bytes
    keyid: str
    signature: bytes

    @classmethod
    def sign(cls, payload: bytes, key: Ed25519PrivateKey) -> Self:
        return cls(payload, key_id(key.public_key()), key.sign(_signed_bytes(payload)))

    @classmethod
    def parse(cls, raw: bytes) -> Self:
        """Only the bytes that `to_json` writes are taken, so that no byte can change unseen."""
        try:
            data = json.loads(raw)
            (signed,) = data["signatures"]
            payload, signature = map(base64.b64decode, (data["payload"], signed["sig"]))
            envelope = cls(payload, signed["keyid"], signature)
        except (ValueError, LookupError, TypeError, RecursionError):
            raise BadEnvelope("is not a DSSE envelope with one signature") from None
        if envelope.to_json().encode() != raw:
            raise BadEnvelope("was changed: it is not the envelope as a run writes it")
        return envelope

    def to_json(self) -> str:
        data = {
            "payloadType": PAYLOAD_TYPE,
            "payload": base64.b64encode(self.payload).decode(),
            "signatures": [{"keyid": self.keyid, "sig": base64.b64encode(self.signature).decode()}],
        }
        return json.dumps(data) + "\n"

    def check(self, key: Ed25519PublicKey) -> None:
        if self.keyid != key_id(key):
            raise BadEnvelope(f"was not signed with the key {key_id(key)[:16]}")
        try:
            key.verify(self.signature, _signed_bytes(self.payload))
        except InvalidSignature:
            raise BadEnvelope("was changed: its signature does not match") from None
