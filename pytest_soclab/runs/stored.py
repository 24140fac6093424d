"""Reads the `report.json` of a stored run as it was written, without checking its verdicts."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from pydantic import ValidationError

from pytest_soclab.errors import FileError
from pytest_soclab.record.chain import head
from pytest_soclab.runs import journal
from pytest_soclab.runs.folder import read_bytes
from pytest_soclab.runs.journal import Plan, Recorded
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.scoring.report import SCHEMA, Report
from pytest_soclab.scoring.tracks import Gap, Standing


@dataclass(frozen=True)
class StoredRun:
    """`sources` has the digests of each scenario's files. `plan` and `head` are the journal's."""

    report: Report
    plan: Plan | None
    sources: Mapping[str, set[tuple[str, ...]]]
    head: str | None = None


def read_run(path: Path) -> StoredRun:
    """Read a run folder or a report. The journal is read too, if it is beside a `report.json`."""
    file = path / "report.json" if path.is_dir() else path
    has_journal = file.name == "report.json" and (file.parent / journal.NAME).exists()
    if has_journal and not file.exists():
        raise FileError(file, None, "is missing: the run did not end. Go on with --soclab-resume")
    report = report_from(read_json(file), file)
    plan, sources = None, dict[str, set[tuple[str, ...]]]()
    lines, entries = RunReader(file.parent, {}).journal() if has_journal else ([], [])
    for entry in entries:
        if isinstance(entry, Plan):
            plan = entry
        elif isinstance(entry, Recorded):
            sources.setdefault(entry.episode.id, set()).add(entry.sources)
    return StoredRun(report, plan, sources, head(lines) if lines else None)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_bytes(path), parse_constant=_refuse)
    except (ValueError, RecursionError) as error:
        raise FileError(path, None, f"is not JSON: {error}") from None


def report_from(data: Any, path: Path) -> Report:
    if not isinstance(data, dict) or "schema" not in data or not data.get("modes"):
        raise FileError(path, None, "is not a report. Name a run folder or its report.json")
    if data["schema"] != SCHEMA:
        cause = f"schema {data['schema']!r:.20} is not known. Upgrade pytest-soclab."
        raise FileError(path, None, cause)
    within: tuple[str, ...] = ()
    try:
        report = Report.model_validate(data)
        for mode, card in report.modes.items():
            for name, track in card.tracks.items():
                within = "modes", mode, "tracks", name
                Standing.model_validate(track)
            if card.knowing_and_doing:
                within = "modes", mode, "knowing_and_doing"
                Gap.model_validate(card.knowing_and_doing)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, (*within, *first["loc"]))) or "the report"
        raise FileError(path, None, f"{place}: {first['msg']}") from None
    return report
