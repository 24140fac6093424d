"""The record of an episode: typed events and replies, in a hash chain."""
