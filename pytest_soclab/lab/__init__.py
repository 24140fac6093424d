"""Puts the parts together and runs an episode."""
