"""What does the agent know, beside what it can do?"""

from pytest_soclab.tracks.knowledge.question import Question

__all__ = ["Question"]
