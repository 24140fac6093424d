"""Drafts a scenario on any world, for `soclab new --world`."""
