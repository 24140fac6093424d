"""Judgement of an episode from its record and the scenario's private part."""
