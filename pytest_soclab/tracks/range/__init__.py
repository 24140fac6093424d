"""Can the agent find and contain an intruder that moves while it thinks?"""

from pytest_soclab.tracks.range.exercise import Range

__all__ = ["Range"]
