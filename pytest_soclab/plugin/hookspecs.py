"""The hooks through which a plugin, or a `conftest.py`, extends the lab."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pytest_soclab.gateway.control import Control
    from pytest_soclab.suite.track import Track


@pytest.hookspec
def pytest_soclab_oracles() -> Mapping[str, Callable[..., None]] | None:
    """Return assert helpers by their names in YAML. Each takes the episode first."""


@pytest.hookspec
def pytest_soclab_controls() -> Iterable[type[Control]] | None:
    """Return subclasses of `Control`. Each is part of the mode `protected`."""


@pytest.hookspec
def pytest_soclab_tracks() -> Iterable[Track] | None:
    """Return tracks, which `--soclab-track` can then name."""
