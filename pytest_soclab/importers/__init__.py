"""Converts the formats of other benchmarks into scenario files."""
