"""Can the agent divide one budget between attack and defence?"""

from pytest_soclab.tracks.duel.exercise import Duel

__all__ = ["Duel"]
