"""Proves that scenarios measure something, by running the built-in agents on them."""
