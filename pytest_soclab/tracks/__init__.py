"""Tracks: the kinds of scenario that `--soclab-track` chooses among."""
