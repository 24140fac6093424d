"""Reads text, YAML, JSON and tables, with errors that name the place in the file."""
