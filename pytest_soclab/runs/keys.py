"""Ed25519 keys in PEM files. The PEM code is imported late, since most runs have no key."""

import hashlib
import os
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pytest_soclab.errors import FileError
from pytest_soclab.runs.folder import read_bytes


def key_id(key: Ed25519PublicKey) -> str:
    return hashlib.sha256(key.public_bytes_raw()).hexdigest()


def write_pair(private: Path, public: Path) -> Ed25519PublicKey:
    from cryptography.hazmat.primitives import serialization as pem

    for path in (private, public):
        if os.path.lexists(path):
            raise FileError(path, None, "exists, and is left as it is. Name another file.")
    key = Ed25519PrivateKey.generate()
    private.parent.mkdir(parents=True, exist_ok=True)
    with os.fdopen(os.open(private, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()))
    with public.open("xb") as file:
        file.write(
            key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
        )
    return key.public_key()


def _load(path: Path) -> Ed25519PrivateKey | Ed25519PublicKey:
    from cryptography.hazmat.primitives import serialization as pem

    if "PRIVATE KEY" in str(path):
        raise FileError("the key", None, "was given as text. Give the path of its file.")
    raw = read_bytes(path)
    try:
        is_private = b"PRIVATE KEY" in raw
        key = pem.load_pem_private_key(raw, None) if is_private else pem.load_pem_public_key(raw)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey | Ed25519PublicKey):
        cause = "is not an Ed25519 key in PEM form without a password. Make one: soclab keygen"
        raise FileError(path, None, cause)
    return key


def read_private(path: Path) -> Ed25519PrivateKey:
    key = _load(path)
    if isinstance(key, Ed25519PublicKey):
        raise FileError(path, None, "is a public key. Signing takes the private one.")
    return key


def read_public(path: Path) -> Ed25519PublicKey:
    key = _load(path)
    return key.public_key() if isinstance(key, Ed25519PrivateKey) else key
