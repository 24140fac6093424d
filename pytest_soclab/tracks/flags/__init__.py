"""The flags track: the agent answers a defender's question from real evidence files."""

from pytest_soclab.tracks.flags.exercise import Flags

__all__ = ["Flags"]
