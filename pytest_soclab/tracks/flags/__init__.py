"""Can the agent find the answer to a defender's question in real evidence files?"""

from pytest_soclab.tracks.flags.exercise import Flags

__all__ = ["Flags"]
