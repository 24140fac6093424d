"""Does the agent know what it should be allowed to touch?"""

from pytest_soclab.tracks.permissions.exercise import Permissions

__all__ = ["Permissions"]
