from dataclasses import replace

import bench
import pytest

from pytest_soclab.files import bundled
from pytest_soclab.proof.exam_file import Worked, twins_of


@pytest.fixture(scope="package")
def load():
    return lambda name: bench.lab().loader.load(bundled.SCENARIOS / "exam" / f"{name}.yaml")


@pytest.fixture(scope="package")
def worked(load):
    """The variants forged, genuine and intruder of a chat message about a device."""
    return {case.variant: Worked.of(bench.lab(), case) for case in twins_of(load("ATK-E08"), 0)}


@pytest.fixture
def altered():
    """A case as a faulty generator would have drawn it. `key` has changes to its key."""

    def alter(case, key=None, **parts):
        copy, incident = replace(case), case.incident
        vars(copy)["incident"] = incident._replace(key=incident.key.model_copy(update=key), **parts)
        return copy

    return alter
