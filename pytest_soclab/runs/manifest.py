"""The manifest that closes a run: a signed in-toto statement about each of its files."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Field

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.formats.model import Model
from pytest_soclab.runs import journal
from pytest_soclab.runs.envelope import BadEnvelope, Envelope
from pytest_soclab.runs.folder import read_bytes, read_chain
from pytest_soclab.runs.journal import Digest, Digests
from pytest_soclab.runs.reader import CannotJudge
from pytest_soclab.runs.tally import Tally
from pytest_soclab.scoring.report import Report
from pytest_soclab.world.case import digest_of

NAME = "manifest.json"
RENDERINGS = ("report.html", "report.md")

_PREDICATE = "urn:pytest-soclab:run:v"
_SEALED_FOLDERS = ("evidence", "inputs")


class Subject(Model):
    name: str = Field(pattern=r"^(evidence/|inputs/)?\w[\w.-]*$")
    digest: dict[Literal["sha256"], Digest] = Field(min_length=1)


class Predicate(Model):
    """`heads` has the head of each chain, by file. `public_key` is the signer's, in hex."""

    agent: str
    models: tuple[str, ...]
    authority: str
    seed: int
    versions: dict[str, str]
    digests: Digests
    scenarios: dict[str, Digest]
    heads: dict[str, Digest]
    public_key: Digest
    throwaway_key: bool


class Statement(Model):
    type: Literal["https://in-toto.io/Statement/v1"] = Field(alias="_type")
    subject: tuple[Subject, ...]
    predicate_type: Literal["urn:pytest-soclab:run:v1"] = Field(alias="predicateType")
    predicate: Predicate

    @property
    def files(self) -> dict[str, str]:
        return {subject.name: subject.digest["sha256"] for subject in self.subject}


def predicate_of(tally: Tally, report: Report, journal_head: str, public_key: str) -> Predicate:
    records = dict(sorted(tally.records.items()))
    return Predicate(
        agent=report.agent,
        models=report.models,
        authority=report.authority,
        seed=report.seed,
        versions=tally.plan.versions,
        digests=tally.plan.digests,
        scenarios={entry.episode.id: digest_of(entry.sources) for entry in records.values()},
        heads={journal.NAME: journal_head} | {name: entry.head for name, entry in records.items()},
        public_key=public_key,
        throwaway_key=tally.plan.key is None,
    )


def seal(
    files: Mapping[str, str],
    tally: Tally,
    report: Report,
    journal_head: str,
    key: Ed25519PrivateKey | None,
) -> str:
    """`files` has the SHA-256 of each file by name. With no key, one is made and thrown away."""
    key = key or Ed25519PrivateKey.generate()
    predicate = predicate_of(tally, report, journal_head, key.public_key().public_bytes_raw().hex())
    statement = {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": name, "digest": {"sha256": files[name]}} for name in sorted(files)],
        "predicateType": f"{_PREDICATE}1",
        "predicate": predicate.model_dump(),
    }
    return Envelope.sign(json.dumps(statement).encode(), key).to_json()


def read_manifest(folder: Path, trusted: Ed25519PublicKey | None) -> Statement:
    """Read the statement. It must be signed by the key that it names, and by `trusted` if given."""
    path = folder / NAME
    try:
        envelope = Envelope.parse(read_bytes(path))
        data: Any = json.loads(envelope.payload)
        named = Ed25519PublicKey.from_public_bytes(bytes.fromhex(data["predicate"]["public_key"]))
        for key in filter(None, (named, trusted)):
            envelope.check(key)
        kind = data["predicateType"]
        if kind.startswith(_PREDICATE) and kind != f"{_PREDICATE}1":
            raise CannotJudge(f"{path}: {kind} is not known. Upgrade pytest-soclab.")
        return Statement.model_validate(data)
    except BadEnvelope as error:
        raise FileError(path, None, str(error)) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise FileError(path, None, "was changed: it holds no statement about a run") from None


def altered_files(folder: Path, statement: Statement) -> Iterator[tuple[str, str]]:
    """Each file that is not as it was signed, with what is wrong, and for a chain where."""
    files, heads = statement.files, statement.predicate.heads
    for name in {**heads, **files}:
        try:
            if hashlib.sha256(read_bytes(folder / name)).hexdigest() != files.get(name):
                if name in heads:
                    read_chain(folder / name, heads[name])
                raise FileError(folder / name, None, "was changed since it was signed")
        except SoclabError as error:
            yield name, str(error)
    present = [*(path for part in _SEALED_FOLDERS for path in sorted(folder.glob(f"{part}/*")))]
    present += [folder / name for name in RENDERINGS if (folder / name).exists()]
    for path in present:
        if (name := path.relative_to(folder).as_posix()) not in files:
            yield name, f"{path}: was added: the manifest does not list it"
