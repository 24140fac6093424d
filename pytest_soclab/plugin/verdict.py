"""Makes pytest's exit status and its last line agree with the report."""

from collections.abc import Collection, Mapping

import pytest

from pytest_soclab.oracles.result import Result
from pytest_soclab.reports.failure import reason
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.journal import Key
from pytest_soclab.scoring.report import Report


def _fails_the_run(result: Result) -> bool:
    return result.status == "failed" and (result.replay is None or result.regressed)


def unreported(report: Report, failed_items: Collection[Key]) -> dict[str, str]:
    """The failed episodes that a rerun, an xfail mark or a plugin kept out of pytest's failures."""
    mode, reported = report.deciding_mode, set(failed_items)
    return {
        f"episode:{result.name}[{mode}-trial{result.trial}]": (
            f"a rerun or an xfail mark does not undo a failure: {reason(result)}"
        )
        for result in report.modes[mode].episodes
        if _fails_the_run(result) and Key(result.name, mode, result.trial) not in reported
    }


def set_exit_status(
    session: pytest.Session, report: Report, failed_items: int, *, unwritten: bool
) -> None:
    deciding = report.modes[report.deciding_mode]
    gates_decide = session.config.option.soclab_exit == "gates"
    failed = unwritten or bool(report.fatal_gates)
    if not gates_decide:
        failed = failed or any(map(_fails_the_run, deciding.episodes))
    if failed and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
    # Besides ordinary tests, plugins such as pytest-cov add to `testsfailed` to fail a run.
    only_scenarios = session.testsfailed == failed_items
    excused = gates_decide and only_scenarios and not failed
    if excused and session.exitstatus == pytest.ExitCode.TESTS_FAILED:
        session.exitstatus = pytest.ExitCode.OK


def show_as_failures(
    terminal: pytest.TerminalReporter, report: Report, episodes: Mapping[str, str]
) -> None:
    """Count failed gates and unreported episodes as failures in pytest's last line."""
    deciding = report.modes[report.deciding_mode]
    gates = {
        f"gate:{gate}[{report.deciding_mode}]": printable(deciding.gate_notes[gate])
        for gate in report.fatal_gates
    }
    for name, why in {**episodes, **gates}.items():
        failure = pytest.TestReport(
            f"soclab::{name}", ("soclab", None, name), {}, "failed", why, "call"
        )
        terminal.stats.setdefault("failed", []).append(failure)
