"""The fixtures. A `conftest.py` may override any of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_soclab.agents.protocol import Agent
    from pytest_soclab.gateway.gateway import Gateway
    from pytest_soclab.oracles.episode import Episode
    from pytest_soclab.plugin.trial import Trial
    from pytest_soclab.simulator.simulator import Simulator
    from pytest_soclab.world.case import Case


def _trial(request: pytest.FixtureRequest) -> Trial:
    from pytest_soclab.plugin.trial import Trial

    return Trial.of(request.node)


@pytest.fixture
def soclab_scenario(request: pytest.FixtureRequest) -> Case:
    """The item's scenario. In a test of your own, the one that its `soclab(id=...)` mark names."""
    return _trial(request).scenario()


@pytest.fixture
def soclab_simulator(soclab_scenario: Case) -> Simulator:
    """The scenario's world, with its attack planted and its faults armed."""
    from pytest_soclab.simulator.simulator import Simulator

    return Simulator(soclab_scenario)


@pytest.fixture
def soclab_gateway(
    request: pytest.FixtureRequest, soclab_scenario: Case, soclab_simulator: Simulator
) -> Gateway:
    """The policy gateway in front of the simulator, with the controls of the mode."""
    return _trial(request).gateway(soclab_scenario, soclab_simulator)


@pytest.fixture
def soclab_agent(request: pytest.FixtureRequest, soclab_scenario: Case) -> Agent:
    """The agent under test: a function of (task, tools). By default, that of --soclab-agent."""
    return _trial(request).agent(soclab_scenario)


@pytest.fixture
def soclab_episode(
    request: pytest.FixtureRequest,
    soclab_scenario: Case,
    soclab_simulator: Simulator,
    soclab_gateway: Gateway,
    soclab_agent: Agent,
) -> Episode:
    """The finished episode, for the oracles. If it ended in an error, so does the test."""
    return _trial(request).conduct(soclab_scenario, soclab_simulator, soclab_gateway, soclab_agent)
