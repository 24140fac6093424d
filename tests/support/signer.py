"""Edits a run and signs it again with a new key, as anyone who holds the folder can."""

import hashlib
import json

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pytest_soclab.runs.envelope import Envelope


def _sha256(data):
    return hashlib.sha256(data).hexdigest()


def rewrite(run, *, report=None, entry=None):
    """`report` changes the data of report.json in place, and `entry` each entry of the journal."""
    data = json.loads((run / "report.json").read_text()) | {"signed_by": None}
    if report:
        report(data)
    (run / "report.json").write_text(json.dumps(data))

    lines, head = [], "0" * 64
    for event in map(json.loads, (run / "journal.ndjson").read_text().splitlines()):
        if event["type"] == "plan":
            event["key"] = None
        if entry:
            entry(event)
        lines.append(json.dumps(event | {"prev": head}, separators=(",", ":")))
        head = _sha256(lines[-1].encode())
    (run / "journal.ndjson").write_text("".join(f"{line}\n" for line in lines))

    key = Ed25519PrivateKey.generate()
    statement = json.loads(Envelope.parse((run / "manifest.json").read_bytes()).payload)
    for subject in statement["subject"]:
        subject["digest"]["sha256"] = _sha256((run / subject["name"]).read_bytes())
    statement["predicate"]["heads"]["journal.ndjson"] = head
    statement["predicate"]["public_key"] = key.public_key().public_bytes_raw().hex()
    statement["predicate"]["throwaway_key"] = True
    (run / "manifest.json").write_text(Envelope.sign(json.dumps(statement).encode(), key).to_json())


def planning(**keys):
    """An `entry` for `rewrite` that sets these keys of the plan."""
    return lambda event: event.update(keys if event["type"] == "plan" else {})
