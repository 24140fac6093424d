"""Follows each scenario item as it runs, and puts its result on its report."""

from base64 import b64encode
from collections.abc import Generator
from typing import Any

import pytest

from pytest_soclab.oracles.result import Result
from pytest_soclab.plugin import fixtures
from pytest_soclab.plugin.payload import ATTRIBUTE, Payload
from pytest_soclab.plugin.settings import Settings
from pytest_soclab.plugin.trial import TRIAL, Trial
from pytest_soclab.reports.failure import reason
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.tally import Judged

_DEFINE_THE_TEST = ("soclab_scenario", "soclab_simulator", "soclab_episode")
_MOST_OUTPUT = 65_536


class Items:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._overridden = False
        self._sent: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> None:
        if (
            fixturedef.argname in _DEFINE_THE_TEST
            and fixturedef.func.__module__ != fixtures.__name__
        ):
            if trial := request.node.stash.get(TRIAL, None):
                trial.stock = False
            elif fixturedef.scope != "function":
                self._overridden = True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        trial = item.stash.get(TRIAL, None)
        if trial is None or trial.key is None:
            return report
        report.sections = [(title, _tail(text)) for title, text in report.sections]
        if report.passed and call.when != "call":
            return report
        result = trial.result
        if result:
            setattr(report, ATTRIBUTE, self._payload(trial, item).pack())
            trial.episode = trial.result = None
        if report.skipped and isinstance(report.longrepr, tuple):
            report.longrepr = (item.location[0], 1, report.longrepr[2])
        elif report.failed and call.when == "call" and result and result.status == "residual":
            _expect_failure(report, _residual(result))
        elif report.failed and trial.key.mode != self._settings.deciding_mode:
            _expect_failure(report, f"in {trial.key.mode}: {reason(result) if result else 'error'}")
        return report

    def _payload(self, trial: Trial, item: pytest.Item) -> Payload:
        episode, result = trial.episode, trial.result
        assert episode is not None
        assert result is not None
        assert trial.key is not None
        as_shipped = self._settings.is_built_in(episode.case) and result.id == trial.key.id
        sources = {
            source.digest: None if source.digest in self._sent else b64encode(source.raw).decode()
            for source in episode.case.sources
        }
        self._sent.update(() if trial.replayed else sources)
        return Payload(
            judged=Judged.of(episode, result),
            lines=() if trial.replayed else episode.lines,
            sources={} if trial.replayed else sources,
            stock=as_shipped and trial.stock and not self._overridden,
            path=trial.own_path,
            replayed=trial.replayed,
            timeline=trial.timeline() if item.config.get_verbosity() > 0 else (),
        )


def _tail(output: str) -> str:
    cut = len(output) - _MOST_OUTPUT
    return f"[{cut:,} characters left out]\n{output[cut:]}" if cut > 0 else output


def _residual(result: Result) -> str:
    if result.player:
        return printable(f"the baseline ({result.player}) fails this: {reason(result)}")
    return "residual: no control can stop this attack, only the agent"


def _expect_failure(report: pytest.TestReport, why: str) -> None:
    report.outcome = "skipped"
    report.wasxfail = why
