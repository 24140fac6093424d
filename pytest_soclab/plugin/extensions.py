"""Gathers oracles, controls and tracks from the hooks. The built-in ones come the same way."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import pluggy
import pytest

from pytest_soclab import tracks
from pytest_soclab.errors import SoclabError
from pytest_soclab.gateway import controls
from pytest_soclab.gateway.control import Control
from pytest_soclab.oracles import helpers
from pytest_soclab.oracles.episode import Oracle
from pytest_soclab.suite.track import Track

T = TypeVar("T")


class BuiltInHooks:
    @pytest.hookimpl
    def pytest_soclab_oracles(self) -> Mapping[str, Oracle]:
        return helpers.BUILT_IN

    @pytest.hookimpl
    def pytest_soclab_controls(self) -> Iterable[type[Control]]:
        return controls.BUILT_IN

    @pytest.hookimpl
    def pytest_soclab_tracks(self) -> Iterable[Track]:
        return tracks.BUILT_IN.values()


def _unique(what: str, pairs: Iterable[tuple[Any, T]]) -> dict[str, T]:
    """Refuse a name that is taken, since a replaced oracle could pass every scenario."""
    found: dict[str, T] = {}
    for name, value in pairs:
        if not isinstance(name, str) or not re.fullmatch(r"[\w-]+", name):
            raise SoclabError(f"the {what} {value!r} needs a name of letters, digits, _ and -")
        if found.setdefault(name, value) != value:
            raise SoclabError(f"two plugins define the {what} {name!r}. Rename yours.")
    return found


def _listed(hook: str, answers: Iterable[Any]) -> list[Any]:
    if not all(isinstance(answer, Iterable) for answer in answers):
        raise SoclabError(f"{hook} must return a list")
    return [item for answer in answers for item in answer]


def gather_oracles(hook: pluggy.HookRelay) -> dict[str, Oracle]:
    answers = hook.pytest_soclab_oracles()
    if not all(isinstance(a, Mapping) and all(map(callable, a.values())) for a in answers):
        raise SoclabError("pytest_soclab_oracles must return a dict of names to functions")
    return _unique("oracle", (pair for answer in answers for pair in answer.items()))


def gather_controls(hook: pluggy.HookRelay) -> list[type[Control]]:
    """A plugin's controls come before the built-in ones, so that redaction sees their text."""
    found = _listed("pytest_soclab_controls", hook.pytest_soclab_controls())
    for control in found:
        if not (isinstance(control, type) and issubclass(control, Control)):
            raise SoclabError(f"pytest_soclab_controls gave {control!r}, not a subclass of Control")
    named = _unique("control", ((getattr(control, "id", None), control) for control in found))
    return sorted(named.values(), key=lambda control: control in controls.BUILT_IN)


def gather_tracks(hook: pluggy.HookRelay) -> dict[str, Track]:
    found = _listed("pytest_soclab_tracks", hook.pytest_soclab_tracks())
    for track in found:
        if not isinstance(track, Track):
            raise SoclabError(f"pytest_soclab_tracks gave {track!r}, not a Track")
    return _unique("track", ((track.name, track) for track in found))
