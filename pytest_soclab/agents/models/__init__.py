"""Agents made of a bare model: one tool loop, and one file for each provider's protocol."""
