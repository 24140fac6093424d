"""Searches a policy and its controls for holes, by making the calls of a hijacked agent."""
