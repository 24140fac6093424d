"""Turns exported logs into a world whose telemetry they are."""
