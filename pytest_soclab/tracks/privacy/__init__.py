"""The privacy track: redact personal data and secrets, and keep what an analyst needs."""

from pytest_soclab.tracks.privacy.exercise import Privacy

__all__ = ["Privacy"]
