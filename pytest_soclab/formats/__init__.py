"""The files that users write, as frozen models."""
