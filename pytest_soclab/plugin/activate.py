"""Switches the plugin on."""

import pytest

from pytest_soclab.agents.spec import PLAY
from pytest_soclab.plugin.collection import Collection
from pytest_soclab.plugin.courier import COURIER, Courier
from pytest_soclab.plugin.hosting import Hosting
from pytest_soclab.plugin.interrupts import Interrupts
from pytest_soclab.plugin.items import Items
from pytest_soclab.plugin.play import Play
from pytest_soclab.plugin.recorder import Recorder
from pytest_soclab.plugin.replay import Replay
from pytest_soclab.plugin.session import Session
from pytest_soclab.plugin.settings import Settings, as_usage_error


def activate(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "smoke: a short cross-section of the soclab scenarios")
    # The lab ends an agent's thread with this exception at a limit. The episode reports that.
    ended = r"Exception in thread[\s\S]*\.EpisodeOver\b"
    config.addinivalue_line(
        "filterwarnings", f"ignore:{ended}:pytest.PytestUnhandledThreadExceptionWarning"
    )
    with as_usage_error():
        settings = Settings.of(config)
        _ = settings.suite_name  # Paths of both suites are a usage error.
        config.pluginmanager.register(Collection(config, settings))
        config.pluginmanager.register(Items(settings))
        config.pluginmanager.register(Interrupts())
        config.pluginmanager.register(Hosting(config))
        if settings.agent_spec == PLAY:
            config.pluginmanager.register(Play(config, settings))
        if settings.source:
            config.pluginmanager.register(Replay(settings.source))
        if hasattr(config, "workerinput"):
            config.stash[COURIER] = Courier.from_worker(config)
        else:
            recorder = Recorder()
            config.stash[COURIER] = Courier(recorder.receive)
            config.pluginmanager.register(Session(config, settings, recorder))
