"""The run as a whole: from the selection to the report and the exit status.

Under xdist this lives on the controller alone.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_soclab.errors import SoclabError
from pytest_soclab.plugin import token_cap, verdict
from pytest_soclab.plugin.collection import agents_out_of_reach, track_of
from pytest_soclab.plugin.courier import CHANNEL, NO_FORKS
from pytest_soclab.plugin.interrupts import stop
from pytest_soclab.plugin.payload import key_of, unpack
from pytest_soclab.plugin.progress import Progress
from pytest_soclab.plugin.recorder import Recorder
from pytest_soclab.plugin.settings import HANDOVER, SEED, Settings, as_usage_error
from pytest_soclab.reports.junit import add_to_junit
from pytest_soclab.reports.terminal import summary
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.folder import RunFolder, fresh_path, holds_a_run, require_unused, to_resume
from pytest_soclab.runs.journal import Begun, Key, Selection
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.resumption import Resumption, Unchanged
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
    "The built-in ones are collected only when no path is given, "
    "and the exam's only with --soclab-suite=exam."
)
_NOTHING_REPLAYED = (
    "soclab: the stored run has none of the selected episodes, so none was replayed."
)
_LEFT_AS_IT_WAS = "Nothing was left to run. The folder keeps the report and signature that it had."


class Session:
    def __init__(self, config: pytest.Config, settings: Settings, recorder: Recorder) -> None:
        self._config = config
        self._settings = settings
        self._judging = not any(getattr(config.option, name, None) for name in _RUN_NO_TEST)
        self._recorder = recorder
        self._resumption: Resumption | None = None
        self._channels: list[Any] = []
        self._unchanged = False
        self._selected = False
        self._tokens = 0
        self._report: Report | None = None
        self._mishaps: dict[str, None] = {}
        self._failed_items: list[Key] = []
        self._unwritten: list[str] = []
        self._progress = Progress()

    @cached_property
    def _out(self) -> Path:
        option, root = self._config.option, self._config.rootpath
        out = self._settings.path(option.soclab_out)
        return to_resume(out, root) if option.soclab_resume else out or fresh_path(root)

    @cached_property
    def _reader(self) -> RunReader:
        return RunReader(self._out, self._settings.oracles, self._settings.lab.tracks)

    @property
    def _terminal(self) -> pytest.TerminalReporter | None:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    @property
    def _capped(self) -> bool:
        return self._config.option.soclab_max_tokens is not None

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Find bad options now, before a worker starts or an agent costs anything."""
        self._session = session
        if not self._judging:
            return
        with as_usage_error():
            if not self._config.option.soclab_resume:
                require_unused(self._out)
            if self._settings.source is None:
                _ = self._settings.agent, self._settings.opponent
            _ = self._settings.plan
            self._settings.check_gateway()
            if self._config.option.soclab_resume and holds_a_run(self._out):
                self._resume()

    def pytest_report_header(self) -> str | None:
        if self._settings.random_seed:
            return f"soclab: seed {self._settings.lab.seed}, drawn at random"
        return None

    def _folder(self, *, resume: bool) -> RunFolder:
        folder = RunFolder(self._out, resume=resume)
        self._config.add_cleanup(folder.close)
        return folder

    def _resume(self) -> None:
        self._resumption = Resumption(
            self._folder(resume=True), self._settings.plan_after, self._reader
        )
        tally = self._resumption.tally
        finished = {str(key): self._reader.lines(done) for key, done in tally.finished().items()}
        self._settings.take_over(finished, tally.tokens)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[HANDOVER] = [self._settings.finished, self._settings.tokens_before]
        node.workerinput[SEED] = self._settings.lab.seed
        channel = node.workerinput[CHANNEL] = node.gateway.newchannel()
        # This runs as a message arrives, so before any report that the worker sends after it.
        channel.setcallback(lambda text: self._recorder.receive(unpack(text)))
        self._channels.append(channel)  # execnet closes a channel that is garbage collected.

    def _select(self, node_ids: Iterable[str]) -> None:
        by_track = defaultdict(list)
        for node_id in node_ids:
            if key := key_of(node_id):
                by_track[track_of(node_id, self._settings, self._config.rootpath)].append(key)
        wanted = by_track or self._settings.minimums != Minimums()
        if self._selected or not self._judging or not wanted:
            return
        self._selected = True
        selected = [key for keys in by_track.values() for key in keys]
        with as_usage_error():
            if selected and self._config.getoption("forked", False):
                raise SoclabError(NO_FORKS)
            self._recorder.writer = self._open(selected)
        self._unchanged = isinstance(self._recorder.writer, Unchanged)
        for track, keys in by_track.items():
            self._recorder.note(Selection(track=track, episodes=tuple(keys)))
        self._progress.begin(len(selected))
        warning = token_cap.warning_for(
            self._settings.agent_spec, replay=bool(self._settings.source)
        )
        if warning and self._capped and self._terminal:
            self._terminal.write_line(printable(warning), yellow=True)

    def _open(self, selected: list[Key]) -> RunWriter | Unchanged:
        if self._resumption:
            writer = self._resumption.go_on(selected, all_collected=not self._mishaps)
        else:
            writer = RunWriter.begin(self._folder(resume=False), self._settings.plan, self._reader)
        if isinstance(writer, RunWriter):
            writer.keep_inputs(self._settings.inputs.copies)
        return writer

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
        if key and str(key) not in self._settings.finished:
            self._recorder.note(Begun(episode=key))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        key, writer = key_of(report.nodeid), self._recorder.writer
        if key is None or writer is None:
            return
        if report.failed:
            self._failed_items.append(key)
        self._recorder.compare(key, report)
        if writer.fault:
            stop(self._session, printable(f"soclab cannot keep the evidence: {writer.fault}"))

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        key, writer = key_of(nodeid), self._recorder.writer
        if key is None or writer is None:
            return
        worked = str(key) not in self._settings.finished
        line = self._progress.step(worked=worked, tokens=writer.tally.tokens)
        if line and self._terminal:
            self._terminal.write_line(line)

    @pytest.hookimpl(specname="pytest_sessionfinish", tryfirst=True)
    def pytest_close_the_run(self) -> None:
        """Runs first, so that the report is written even if another plugin's hook fails."""
        if self._recorder.writer:
            self._tokens = self._recorder.writer.tally.tokens
            self._reader.remember(self._settings.lab.loader.loaded)
            self._report, self._unwritten = self._recorder.close(
                self._mishaps, self._reader, self._settings.key
            )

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
                said = _NOTHING_REPLAYED if self._settings.source else _NOTHING_RAN
                terminalreporter.write_line(said, yellow=True)
            return
        timelines = self._recorder.timelines
        if unseen := sorted(timelines.keys() - set(self._failed_items)):  # A failure shows its own.
            terminalreporter.section("soclab episodes")
            for key in unseen:
                terminalreporter.write_line("\n".join([*timelines[key], ""]))
        terminalreporter.section("soclab")
        first, *rest = summary(self._report)
        terminalreporter.write_line(first, bold=True)
        for line in [*rest, printable(f"Run folder: {self._settings.shown(self._out)}")]:
            terminalreporter.write_line(line)
        if self._unchanged:
            terminalreporter.write_line(_LEFT_AS_IT_WAS, yellow=True)
        if self._capped and not self._tokens:
            terminalreporter.write_line(token_cap.NONE_REPORTED, yellow=True)
        if self._report.subject == "controls":
            for line in agents_out_of_reach(self._config):
                terminalreporter.write_line(printable(line), yellow=True)
        for line in self._unwritten:
            terminalreporter.write_line(printable(line), red=True)
