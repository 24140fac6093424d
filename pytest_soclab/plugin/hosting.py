"""Tells the agents' host when an item runs an agent, and how the run ended."""

import sys
from collections.abc import Generator

import pytest

from pytest_soclab.agents.host.process import HostProcess
from pytest_soclab.plugin.trial import TRIAL


class Hosting:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._process = HostProcess()
        self._status = 1
        config.add_cleanup(self._release)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if TRIAL not in item.stash and "soclab_scenario" not in getattr(item, "fixturenames", ()):
            return (yield)
        with self._process.hosting():
            return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        yield
        self._status = int(session.exitstatus)

    def _release(self) -> None:
        is_the_program = tuple(sys.argv[1:]) == self._config.invocation_params.args
        self._process.release(self._status, is_the_program=is_the_program)
