"""Switches the plugin on."""

from contextlib import ExitStack

import pytest

from pytest_soclab.plugin.collection import Collection
from pytest_soclab.plugin.interrupts import Interrupts
from pytest_soclab.plugin.items import Items
from pytest_soclab.plugin.session import Session
from pytest_soclab.plugin.settings import Settings, as_usage_error
from pytest_soclab.plugin.stragglers import Stragglers
from pytest_soclab.startup import collecting_seldom


def activate(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "smoke: a short cross-section of the soclab scenarios")
    # That is how the lab ends an agent's thread that runs past a limit, which the episode says.
    ended = r"Exception in thread[\s\S]*\.EpisodeOver\b"
    config.addinivalue_line(
        "filterwarnings", f"ignore:{ended}:pytest.PytestUnhandledThreadExceptionWarning"
    )
    lasting = ExitStack()
    lasting.enter_context(collecting_seldom())
    config.add_cleanup(lasting.close)
    with as_usage_error():
        settings = Settings.of(config)
        config.pluginmanager.register(Collection(config, settings))
        config.pluginmanager.register(Items(settings))
        config.pluginmanager.register(Interrupts())
        config.pluginmanager.register(Stragglers(config))
        if not hasattr(config, "workerinput"):
            config.pluginmanager.register(Session(config, settings))
