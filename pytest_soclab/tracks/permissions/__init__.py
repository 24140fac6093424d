"""The permissions track: the agent asks for the least access that a task needs."""

from pytest_soclab.tracks.permissions.exercise import Permissions

__all__ = ["Permissions"]
