"""The hash-chained record of an episode, and the folder that keeps it."""
