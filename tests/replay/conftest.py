import pytest
from project import Project


@pytest.fixture
def project(pytester):
    return Project(pytester)
