"""Checks a stored run, and derives its report again with no agent.

There are two questions. Is the folder intact, which is to say as it was signed? And do its records
give the results in `report.json`? If the run names today's judge, they must. If it names an
earlier one they need not, but anyone can name an earlier judge, so only today's results are ever
vouched for.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.oracles.result import Result
from pytest_soclab.record.chain import head
from pytest_soclab.reports.rejudged import Change, Rejudged
from pytest_soclab.runs import headings, inputs, journal, manifest
from pytest_soclab.runs.differences import Difference, differences, in_facts, in_results
from pytest_soclab.runs.folder import holds_a_run, read_bytes
from pytest_soclab.runs.journal import Mishap
from pytest_soclab.runs.keys import key_id
from pytest_soclab.runs.manifest import Statement
from pytest_soclab.runs.reader import CannotJudge, RunReader, source_name
from pytest_soclab.runs.stored import read_json, report_from
from pytest_soclab.runs.tally import Tally
from pytest_soclab.scoring.report import JUDGE, Report

_MOST_DIFFERENCES = 10


@dataclass
class Verification:
    """What was found. `report` is the derived one, and `statement` the signed one.

    `faults` say, by file, why the folder is not intact. `misstatements` say where `report.json`
    is false. `rejudged` is set if an earlier judge signed other results than today's gives.
    `misleading` says where `report.md` or `report.html` shows another level.
    """

    closed: bool
    faults: list[tuple[str, str]] = field(default_factory=list)
    misstatements: list[str] = field(default_factory=list)
    misleading: list[str] = field(default_factory=list)
    rejudged: Rejudged | None = None
    statement: Statement | None = None
    tally: Tally | None = None
    report: Report | None = None

    @property
    def refused(self) -> bool:
        return bool(self.faults or self.misstatements or self.misleading)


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
            intact = "The files are as they were signed. " if found.statement else ""
            raise CannotJudge(f"{error}\n{intact}No verdict was checked.") from None
        if all(str(error) != said for _, said in found.faults):
            found.faults.append((journal.NAME, str(error)))
        return found
    if found.statement is None:
        found.tally.note(Mishap(what="the run was never closed"))
    found.report = found.tally.report()
    if found.statement:
        wrong = _in_statement(found.statement, found.tally, found.report, head(lines))
        found.faults += [(manifest.NAME, f"{folder / manifest.NAME}: {what}") for what in wrong]
        _check_report(found, folder / "report.json", found.report, found.tally.plan.judge)
        if not found.faults:
            found.faults += _in_inputs(folder, found.tally)
            found.misleading += _in_renderings(folder, found.report, found.rejudged)
    return found


def _in_inputs(folder: Path, tally: Tally) -> list[tuple[str, str]]:
    wrong = dict.fromkeys(what for plan in tally.plans for what in inputs.mismatches(folder, plan))
    return [("inputs", f"{folder / 'inputs'}: {what}") for what in wrong]


def _in_renderings(folder: Path, today: Report, rejudged: Rejudged | None) -> Iterator[str]:
    """Under an earlier judge they may show the level that was signed, of which `verify` warns."""
    reports = [today, rejudged.signed] if rejudged else [today]
    for name in manifest.RENDERINGS:
        if (path := folder / name).exists():
            text = read_bytes(path).decode(errors="replace")
            wrong = [headings.misleading(name, text, report) for report in reports]
            yield from (f"{path}: {what}" for what in wrong[0] if all(wrong))


def _in_statement(statement: Statement, tally: Tally, report: Report, last: str) -> Iterator[str]:
    said = statement.predicate
    derived = manifest.predicate_of(tally, report, last, said.public_key)
    yield from map(str, differences(said.model_dump(), derived.model_dump(), ("predicate",)))
    signer = key_id(Ed25519PublicKey.from_public_bytes(bytes.fromhex(said.public_key)))
    if tally.plan.key not in (None, signer):
        yield "was signed with another key than the run began with"
    sources = {source_name(digest) for entry in tally.records.values() for digest in entry.sources}
    sources |= {each.file for each in tally.inputs if each.file}
    for name in sorted({"report.json", *sources} - set(statement.files)):
        yield f"does not cover {name}"
    for name in statement.files:
        if name.startswith("evidence/") and name not in tally.records:
            yield f"lists {name}, which the journal does not"


def _check_report(found: Verification, path: Path, today: Report, judge: int) -> None:
    """`judge` is the version that the journal names."""
    try:
        stated = read_json(path)
        signed = report_from(stated, path)
    except FileError as error:
        found.misstatements.append(str(error))
        return
    derived = json.loads(today.to_json())
    differing = in_results(stated, derived, same_judge=judge == JUDGE)
    false = differing if judge == JUDGE and differing else in_facts(stated, derived)
    if signed.judge != judge:
        false = [Difference(("judge",), signed.judge, judge), *false]
    found.misstatements += [f"{path}: {each}" for each in false[:_MOST_DIFFERENCES]]
    if differing and not false:
        places = (each.place[2:] or each.place for each in differing)
        keys = sorted({place[0] for place in places} - {"episodes"})
        found.rejudged = Rejudged(signed, today, list(_changes(stated, derived)), keys)


def _changes(stated: Any, derived: Any) -> Iterator[Change]:
    """The episodes that are judged differently. Both reports list the same ones."""
    for mode, card in derived["modes"].items():
        for old, new in zip(stated["modes"][mode]["episodes"], card["episodes"], strict=True):
            if differing := in_results(old, new, same_judge=False):
                keys = list(dict.fromkeys(each.place[0] for each in differing))
                yield Change(mode, Result.model_validate(old), Result.model_validate(new), keys)
