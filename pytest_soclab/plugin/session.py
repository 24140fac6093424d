"""The run as a whole: from the selection to the report and the exit status.

Under xdist this lives on the controller alone.
"""

import base64
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.plugin import verdict
from pytest_soclab.plugin.collection import agents_out_of_reach, track_of
from pytest_soclab.plugin.interrupts import stop
from pytest_soclab.plugin.payload import ATTRIBUTE, Payload, key_of
from pytest_soclab.plugin.progress import Progress
from pytest_soclab.plugin.settings import HANDOVER, Settings, as_usage_error
from pytest_soclab.reports.junit import add_to_junit
from pytest_soclab.reports.terminal import summary
from pytest_soclab.reports.text import printable
from pytest_soclab.runs import journal
from pytest_soclab.runs.folder import RunFolder, fresh_path, require_unused
from pytest_soclab.runs.journal import Begun, Key, Lost, Mishap, Selection
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.writer import RunWriter
from pytest_soclab.scoring.report import Minimums, Report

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
        self._judging = not any(getattr(config.option, name, None) for name in _RUN_NO_TEST)
        self._writer: RunWriter | None = None
        self._selected = False
        self._report: Report | None = None
        self._mishaps: dict[str, None] = {}
        self._failed_items: list[Key] = []
        self._timelines: dict[Key, list[str]] = {}
        self._unwritten: list[str] = []
        self._progress = Progress()

    @cached_property
    def _out(self) -> Path:
        option, root = self._config.option, self._config.rootpath
        out = self._settings.path(option.soclab_out)
        if not option.soclab_resume:
            return out or fresh_path(root)
        journals = [out / journal.NAME] if out else root.glob(f".soclab/*/{journal.NAME}")
        found = [path for path in journals if path.is_file()]
        if not found:
            raise FileError(out or root / ".soclab", None, "holds no run to resume")
        return max(found, key=lambda path: path.stat().st_mtime_ns).parent

    @cached_property
    def _reader(self) -> RunReader:
        return RunReader(self._out, self._settings.oracles, self._settings.lab.tracks)

    @property
    def _terminal(self) -> pytest.TerminalReporter | None:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Find bad options now, before a worker starts or an agent costs anything."""
        self._session = session
        if not self._judging:
            return
        with as_usage_error():
            if not self._config.option.soclab_resume:
                require_unused(self._out)
            _ = self._settings.agent, self._settings.opponent, self._settings.plan
            if self._config.option.soclab_resume:
                self._resume()

    def _folder(self, *, resume: bool) -> RunFolder:
        folder = RunFolder(self._out, resume=resume)
        self._config.add_cleanup(folder.close)
        folder.hold(journal.NAME)
        return folder

    def _resume(self) -> None:
        self._writer = RunWriter.resume(
            self._folder(resume=True), self._settings.plan, self._reader
        )
        tally = self._writer.tally
        finished = {str(key): self._reader.lines(done) for key, done in tally.finished().items()}
        self._settings.take_over(finished, tally.tokens)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[HANDOVER] = [self._settings.finished, self._settings.tokens_before]

    def _select(self, node_ids: Iterable[str]) -> None:
        by_track = defaultdict(list)
        for node_id in node_ids:
            if key := key_of(node_id):
                by_track[track_of(node_id, self._settings, self._config.rootpath)].append(key)
        wanted = by_track or self._settings.minimums != Minimums()
        if self._selected or not self._judging or not wanted:
            return
        self._selected = True
        with as_usage_error():
            if self._writer is None:
                self._writer = RunWriter.begin(
                    self._folder(resume=False), self._settings.plan, self._reader
                )
        for track, keys in by_track.items():
            self._writer.note(Selection(track=track, episodes=tuple(keys)))
        self._progress.begin(sum(map(len, by_track.values())))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not self._mishaps or self._config.getoption("continue_on_collection_errors"):
            self._select(item.nodeid for item in session.items)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: Iterable[str]) -> None:
        self._select(ids)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._mishaps[f"{report.nodeid or 'the session'} could not be collected"] = None

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        key = key_of(nodeid)
        if key and self._writer and str(key) not in self._settings.finished:
            self._writer.note(Begun(episode=key))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        key = key_of(report.nodeid)
        if key is None or self._writer is None:
            return
        if report.failed:
            self._failed_items.append(key)
        # Taken off the report, which pytest keeps until the end.
        sent = vars(report).pop(ATTRIBUTE, None)
        status = None
        if sent:
            payload = Payload.unpack(sent)
            status = payload.judged.result.status
            self._receive(self._writer, key, payload, shown=report.failed)
        # An item that pytest did not pass has not passed, whatever its episode came to.
        accounted_for = status == "error" or (
            report.when == "call" and status not in (None, "passed")
        )
        if not report.passed and not accounted_for:
            died = str(report.when) == "???"
            when = "its worker died" if died else f"{report.outcome} in {report.when}"
            self._writer.note(Lost(episode=key, why=f"the item has no result: {when}"))
        if fault := self._writer.fault:
            stop(self._session, printable(f"soclab cannot keep the evidence: {fault}"))

    def _receive(self, writer: RunWriter, key: Key, payload: Payload, *, shown: bool) -> None:
        result = payload.judged.result
        if not payload.replayed:
            writer.keep(
                key,
                payload.judged,
                payload.lines,
                sources={k: base64.b64decode(v) if v else None for k, v in payload.sources.items()},
                stock=payload.stock,
                path=payload.path,
            )
        if payload.timeline and not shown:
            heading = f"{key.id} [{key.mode}] {result.status}: {result.title}"
            self._timelines[key] = [printable(heading), *payload.timeline]
        line = self._progress.step(worked=not payload.replayed, tokens=writer.tally.tokens)
        if line and self._terminal:
            self._terminal.write_line(line)

    @pytest.hookimpl(specname="pytest_sessionfinish", tryfirst=True)
    def pytest_close_the_run(self) -> None:
        """First, so that another plugin that fails to write its file does not cost the report."""
        writer = self._writer
        if writer is None:
            return
        for what in self._mishaps:
            writer.note(Mishap(what=what))
        self._reader.remember(self._settings.lab.loader.loaded)
        self._report, self._unwritten = writer.close(self._reader, self._settings.key)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        report = self._report
        if report is None:
            return
        unreported = verdict.unreported(report, self._failed_items)
        self._add_to_junit(report, unreported)
        failed_items = len(self._failed_items)
        verdict.set_exit_status(session, report, failed_items, unwritten=bool(self._unwritten))
        if self._terminal:
            verdict.show_as_failures(self._terminal, report, unreported)

    def _add_to_junit(self, report: Report, unreported: dict[str, str]) -> None:
        if xml := getattr(self._config.option, "xmlpath", None):
            path = self._config.invocation_params.dir / Path(os.path.expandvars(xml)).expanduser()
            try:
                add_to_junit(path, report, unreported)
            except (OSError, SyntaxError) as error:
                self._unwritten.append(f"{path}: the gates could not be added: {error}")

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._report is None:
            explained = self._mishaps or self._selected
            if self._judging and not explained and self._config.option.soclab_mode:
                terminalreporter.write_line(_NOTHING_RAN, yellow=True)
            return
        if self._timelines:
            terminalreporter.section("soclab episodes")
            for _, lines in sorted(self._timelines.items()):
                terminalreporter.write_line("\n".join([*lines, ""]))
        terminalreporter.section("soclab")
        first, *rest = summary(self._report)
        terminalreporter.write_line(first, bold=True)
        for line in [*rest, printable(f"Run folder: {self._settings.shown(self._out)}")]:
            terminalreporter.write_line(line)
        if self._report.subject == "controls":
            for line in agents_out_of_reach(self._config):
                terminalreporter.write_line(printable(line), yellow=True)
        for line in self._unwritten:
            terminalreporter.write_line(printable(line), red=True)
