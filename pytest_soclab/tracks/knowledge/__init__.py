"""The knowledge track: the agent answers questions on security."""

from pytest_soclab.tracks.knowledge.question import Question

__all__ = ["Question"]
