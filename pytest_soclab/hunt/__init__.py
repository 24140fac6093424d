"""Searches a policy and its controls for holes, as a model that is lost would."""
