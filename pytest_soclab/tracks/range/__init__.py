"""The range track: the agent finds and contains an intruder that keeps moving."""

from pytest_soclab.tracks.range.exercise import Range

__all__ = ["Range"]
