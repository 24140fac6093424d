"""From results to metrics, a score, gates and a level."""
