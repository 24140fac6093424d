"""The entry point that pytest loads in every project. The lab is imported only when it is used."""

import pytest

from pytest_soclab.plugin.fixtures import (
    soclab_agent,
    soclab_episode,
    soclab_gateway,
    soclab_scenario,
    soclab_simulator,
)
from pytest_soclab.plugin.options import pytest_addoption, requested_modes, stray_option

__all__ = [
    "pytest_addoption",
    "soclab_agent",
    "soclab_episode",
    "soclab_gateway",
    "soclab_scenario",
    "soclab_simulator",
]


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    from pytest_soclab.plugin import hookspecs

    pluginmanager.add_hookspecs(hookspecs)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "soclab(id): the scenario that the soclab fixtures use")
    if config.getoption("help"):
        return
    if requested_modes(config):
        from pytest_soclab.plugin.activate import activate

        activate(config)
    elif option := stray_option(config):
        # Left alone, a CI job that lost its --soclab-mode would pass without running the lab.
        raise pytest.UsageError(
            f"{option} has no effect without a mode. Add --soclab-mode=protected."
        )
