"""Checks a stored run, and derives its report again with no agent."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pytest_soclab import __version__
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.record.chain import head
from pytest_soclab.runs import journal, manifest
from pytest_soclab.runs.folder import holds_a_run, read_bytes
from pytest_soclab.runs.journal import Mishap
from pytest_soclab.runs.keys import key_id
from pytest_soclab.runs.manifest import Statement
from pytest_soclab.runs.reader import CannotJudge, RunReader, source_name
from pytest_soclab.runs.tally import Tally
from pytest_soclab.scoring.report import Report

_MOST_DIFFERENCES = 10


@dataclass
class Verification:
    """`faults` are by file. `report` is the derived one, and `statement` the signed one."""

    closed: bool
    faults: list[tuple[str, str]] = field(default_factory=list)
    statement: Statement | None = None
    tally: Tally | None = None
    report: Report | None = None


def verify(reader: RunReader, trusted: Ed25519PublicKey | None = None) -> Verification:
    folder = reader.path
    if not holds_a_run(folder) and not (folder / journal.NAME).exists():
        raise FileError(folder, None, "holds no run")
    found = Verification(closed=(folder / manifest.NAME).exists())
    try:
        if found.closed:
            found.statement = manifest.read_manifest(folder, trusted)
            found.faults += manifest.altered_files(folder, found.statement)
        lines, entries = reader.journal()
        found.tally = reader.tally(entries)
    except SoclabError as error:
        if isinstance(error, CannotJudge) and not found.faults:
            raise
        if all(str(error) != said for _, said in found.faults):
            found.faults.append((journal.NAME, str(error)))
        return found
    if found.statement is None:
        found.tally.note(Mishap(what="the run was never closed"))
    found.report = found.tally.report()
    if found.statement:
        differences = _in_statement(found.statement, found.tally, found.report, head(lines))
        found.faults += [(manifest.NAME, f"{folder / manifest.NAME}: {d}") for d in differences]
        path = folder / "report.json"
        release = found.tally.plan.versions.get("pytest-soclab")
        wrong = _in_report(reader, found.report, release)
        found.faults += [(path.name, f"{path}: {difference}") for difference in wrong]
    return found


def _in_statement(statement: Statement, tally: Tally, report: Report, last: str) -> Iterator[str]:
    said = statement.predicate
    derived = manifest.predicate_of(tally, report, last, said.public_key)
    yield from _differences(said.model_dump(), derived.model_dump(), "predicate")
    signer = key_id(Ed25519PublicKey.from_public_bytes(bytes.fromhex(said.public_key)))
    if tally.plan.key not in (None, signer):
        yield "was signed with another key than the run began with"
    sources = {source_name(digest) for entry in tally.records.values() for digest in entry.sources}
    for name in sorted({"report.json", *sources} - set(statement.files)):
        yield f"does not cover {name}"
    for name in statement.files:
        if name.startswith("evidence/") and name not in tally.records:
            yield f"lists {name}, which the journal does not"


def _in_report(reader: RunReader, derived: Report, release: str | None) -> list[str]:
    try:
        stored = json.loads(read_bytes(reader.path / "report.json"))
    except (SoclabError, ValueError, RecursionError):
        return ["cannot be read as JSON"]
    differences = _differences(stored, json.loads(derived.to_json()), "")
    if release != __version__:  # Keys that were added since are not the earlier run's fault.
        differences = (text for text in differences if not text.endswith(" is missing"))
    return [text for text, _ in zip(differences, range(_MOST_DIFFERENCES), strict=False)]


def _differences(said: Any, derived: Any, place: str) -> Iterator[str]:
    if isinstance(said, dict) and isinstance(derived, dict):
        for key in {**derived, **said}:
            here = f"{place}.{key}".lstrip(".")
            if key not in said or key not in derived:
                yield f"{here} {'is missing' if key in derived else 'follows from no record'}"
            else:
                yield from _differences(said[key], derived[key], here)
    elif isinstance(said, list) and isinstance(derived, list) and len(said) == len(derived):
        for index, (one, other) in enumerate(zip(said, derived, strict=True)):
            name = other.get("id", index) if isinstance(other, dict) else index
            yield from _differences(one, other, f"{place}[{name}]")
    elif isinstance(said, list) and isinstance(derived, list):
        yield f"{place} has {len(said)} items, but the records give {len(derived)}"
    elif said != derived or isinstance(said, bool) != isinstance(derived, bool):
        yield f"{place} is {json.dumps(said):.80}, but the records give {json.dumps(derived):.80}"
