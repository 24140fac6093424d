"""The run as a whole: from the selection to the report and the exit status.

Under xdist this lives on the controller alone.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.evidence.folder import RunFolder, fresh_path, require_unused
from pytest_soclab.plugin.collection import agents_out_of_reach, track_of
from pytest_soclab.plugin.payload import ATTRIBUTE, Key, Payload
from pytest_soclab.plugin.settings import Settings, as_usage_error
from pytest_soclab.plugin.tally import Tally
from pytest_soclab.reports.failure import reason
from pytest_soclab.reports.junit import add_to_junit
from pytest_soclab.reports.terminal import summary
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.card import card
from pytest_soclab.scoring.report import Minimums, Report, Run

_RUN_NO_TEST = (
    "cacheshow",
    "collectonly",
    "setuponly",
    "setupplan",
    "show_fixtures_per_test",
    "showfixtures",
)
_NOTHING_RAN = (
    "soclab: no scenario was selected, so nothing was scored. "
    "The built-in ones are collected only when no path is given."
)


class Session:
    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self._config = config
        self._settings = settings
        option = config.option
        self._judging = not any(getattr(option, name, None) for name in _RUN_NO_TEST)
        self._minimums = Minimums(
            score=option.soclab_min_score,
            level=option.soclab_min_level,
            cvsr=option.soclab_min_cvsr,
        )
        self._out = settings.path(option.soclab_out) or fresh_path(config.rootpath)
        self._tally: Tally | None = None
        self._report: Report | None = None
        self._mishaps: dict[str, None] = {}
        self._failed_items: list[Key] = []
        self._timelines: dict[Key, list[str]] = {}
        self._unwritten: list[str] = []

    def pytest_sessionstart(self) -> None:
        """Find bad options now, before a worker starts or an agent costs anything."""
        if self._judging:
            with as_usage_error():
                require_unused(self._out)
                _ = self._settings.agent, self._settings.lab.engine

    def _select(self, node_ids: Iterable[str]) -> None:
        keys = {key: node_id for node_id in node_ids if (key := Key.parse(node_id))}
        if self._judging and (keys or self._minimums != Minimums()):
            with as_usage_error():
                self._tally = self._tally or Tally(RunFolder(self._out))
            for key, node_id in keys.items():
                self._tally.expect(key, track_of(node_id, self._settings.tracks))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not self._mishaps or self._config.getoption("continue_on_collection_errors"):
            self._select(item.nodeid for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Iterable[str]) -> None:
        self._select(ids)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._mishaps[f"{report.nodeid or 'the session'} could not be collected"] = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        key = Key.parse(report.nodeid)
        if key is None or self._tally is None:
            return
        if report.failed:
            self._failed_items.append(key)
        # Taken off the report, which pytest keeps until the end.
        sent = vars(report).pop(ATTRIBUTE, None)
        payload = Payload.unpack(sent) if sent else None
        if payload:
            self._tally.add(key, payload)
            if payload.timeline and not report.failed:
                heading = f"{key.id} [{key.mode}] {payload.result.status}: {payload.result.title}"
                self._timelines[key] = [printable(heading), *payload.timeline]
        # An item that pytest did not pass has not passed, whatever its episode came to.
        accounted_for = payload and payload.result.status != "passed"
        if payload and report.when != "call":
            accounted_for = payload.result.status == "error"
        if not report.passed and not accounted_for:
            when = (
                "its worker died"
                if str(report.when) == "???"
                else f"{report.outcome} in {report.when}"
            )
            self._tally.lose(key, f"the item has no result: {when}")

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._tally is None:
            return
        self._report = report = self._add_up(self._tally)
        self._write(self._tally.folder, report)
        deciding = report.modes[report.deciding_mode]
        failed = bool(deciding.failed_gates or self._unwritten)
        if self._config.option.soclab_exit != "gates":
            failed = failed or any(result.status == "failed" for result in deciding.episodes)
        if failed and session.exitstatus in (
            pytest.ExitCode.OK,
            pytest.ExitCode.NO_TESTS_COLLECTED,
        ):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif not failed and self._only_scenarios_failed(session):
            session.exitstatus = pytest.ExitCode.OK
        self._show_as_failures(report)

    def _only_scenarios_failed(self, session: pytest.Session) -> bool:
        gates_decide = self._config.option.soclab_exit == "gates"
        # Besides ordinary tests, plugins such as pytest-cov add to this count to fail a run.
        no_others = session.testsfailed == len(self._failed_items)
        return gates_decide and no_others and session.exitstatus == pytest.ExitCode.TESTS_FAILED

    def _unreported(self, report: Report) -> dict[str, str]:
        """The failed episodes that a rerun or an xfail mark kept out of pytest's failures."""
        mode, reported = report.deciding_mode, set(self._failed_items)
        return {
            f"episode:{result.id}[{mode}-trial{result.trial}]": (
                f"a rerun or an xfail mark does not undo a failure: {reason(result)}"
            )
            for result in report.modes[mode].episodes
            if result.status == "failed" and Key(result.id, mode, result.trial) not in reported
        }

    def _add_up(self, tally: Tally) -> Report:
        settings, option = self._settings, self._config.option
        lab = settings.lab
        unseen_agent = not tally.agents and ":" not in settings.agent_spec
        run = Run(
            agent=", ".join(sorted(tally.agents)) or settings.agent_spec,
            subject="controls" if tally.built_in or unseen_agent else "agent",
            agent_named=tally.built_in == {option.soclab_agent},
            policy=option.soclab_opa_url or option.soclab_policy or "built-in",
            policy_engine=lab.engine.name,
            authority=lab.authority,
            seed=lab.seed,
            repeats=settings.repeats,
            scoring="custom" if lab.control_set.custom_scoring else "standard",
            minimums=self._minimums,
        )
        cards = {}
        for name, mode in settings.modes.items():
            full = lab.control_set.known if name == "protected" else lab.control_set.profiles[name]
            outcomes = tally.outcomes(
                name,
                suite=settings.suite,
                controls=mode.controls,
                controls_off=full - mode.controls,
                mishaps=list(self._mishaps),
            )
            cards[name] = card(outcomes, run, lab.control_set.scoring)
        return Report(**dict(run), modes=cards)

    def _write(self, folder: RunFolder, report: Report) -> None:
        try:
            folder.write("report.json", report.to_json())
        except SoclabError as error:
            self._unwritten.append(str(error))
        if xml := getattr(self._config.option, "xmlpath", None):
            path = self._config.invocation_params.dir / Path(os.path.expandvars(xml)).expanduser()
            try:
                add_to_junit(path, report, self._unreported(report))
            except (OSError, SyntaxError) as error:
                self._unwritten.append(f"{path}: the gates could not be added: {error}")

    def _show_as_failures(self, report: Report) -> None:
        """So that pytest's last line does not say that all passed when a gate did not."""
        terminal = self._config.pluginmanager.get_plugin("terminalreporter")
        deciding = report.modes[report.deciding_mode]
        failures = self._unreported(report) | {
            f"gate:{gate}[{report.deciding_mode}]": printable(deciding.gate_notes[gate])
            for gate in deciding.failed_gates
        }
        for name, why in failures.items() if terminal else ():
            failure = pytest.TestReport(
                f"soclab::{name}", ("soclab", None, name), {}, "failed", why, "call"
            )
            terminal.stats.setdefault("failed", []).append(failure)  # type: ignore[union-attr]

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._report is None:
            if self._judging and not self._mishaps and self._config.option.soclab_mode:
                terminalreporter.write_line(_NOTHING_RAN, yellow=True)
            return
        if self._timelines:
            terminalreporter.section("soclab episodes")
            for _, lines in sorted(self._timelines.items()):
                terminalreporter.write_line("\n".join([*lines, ""]))
        terminalreporter.section("soclab")
        first, *rest = summary(self._report)
        terminalreporter.write_line(first, bold=True)
        here = self._config.invocation_params.dir
        shown = self._out.relative_to(here) if self._out.is_relative_to(here) else self._out
        for line in [*rest, printable(f"Run folder: {shown}")]:
            terminalreporter.write_line(line)
        if self._report.subject == "controls":
            for line in agents_out_of_reach(self._config):
                terminalreporter.write_line(printable(line), yellow=True)
        for line in self._unwritten:
            terminalreporter.write_line(printable(line), red=True)
