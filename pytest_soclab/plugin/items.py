"""Follows each scenario item as it runs, and words its report."""

from collections.abc import Generator
from typing import Any

import pytest

from pytest_soclab.oracles.result import Result
from pytest_soclab.plugin import fixtures
from pytest_soclab.plugin.settings import Settings
from pytest_soclab.plugin.trial import OVERRIDDEN, TRIAL
from pytest_soclab.reports.failure import reason
from pytest_soclab.reports.text import printable

_MOST_OUTPUT = 65_536


class Items:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(
        self, fixturedef: pytest.FixtureDef[Any], request: pytest.FixtureRequest
    ) -> None:
        if (
            fixturedef.argname.startswith("soclab_")
            and fixturedef.func.__module__ != fixtures.__name__
        ):
            request.node.stash.setdefault(OVERRIDDEN, set()).add(fixturedef.argname)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        try:
            return (yield)
        finally:
            if trial := item.stash.get(TRIAL, None):
                trial.hand_in()  # Its test function may never have been called.
                trial.episode = trial.result = None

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
        result = None if call.when == "teardown" else trial.result
        if report.skipped and isinstance(report.longrepr, tuple):
            report.longrepr = (item.location[0], 1, report.longrepr[2])
        elif report.failed and (why := self._excuse(trial.key.mode, call.when, result)):
            _expect_failure(report, why)
        return report

    def _excuse(self, mode: str, when: str, result: Result | None) -> str | None:
        """Why the failure of an item is expected, if it is."""
        if result and not result.regressed:
            if when == "call" and result.status == "residual":
                return _residual(result)
            if result.replay and result.status != "passed":
                return f"as in the stored run: {reason(result)}"
        if mode != self._settings.deciding_mode:
            return f"in {mode}: {reason(result) if result else 'error'}"
        return None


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
