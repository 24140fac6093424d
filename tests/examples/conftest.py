import shutil
from pathlib import Path

import pytest
from project import Project


@pytest.fixture
def project(pytester):
    """A user's project, with a copy of the examples in it."""
    shutil.copytree(Path(__file__).parents[2] / "examples", pytester.path / "examples")
    return Project(pytester)
