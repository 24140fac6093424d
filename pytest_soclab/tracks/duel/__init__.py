"""The duel track: the agent divides one budget between attack and defence."""

from pytest_soclab.tracks.duel.exercise import Duel

__all__ = ["Duel"]
