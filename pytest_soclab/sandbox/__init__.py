"""Run commands that a model wrote, confined to a temporary workspace. See docs/sandbox.md."""

from pytest_soclab.sandbox.grants import Grants
from pytest_soclab.sandbox.process import Outcome
from pytest_soclab.sandbox.system import programs
from pytest_soclab.sandbox.workspace import Workspace, unavailable

__all__ = ["Grants", "Outcome", "Workspace", "programs", "unavailable"]
