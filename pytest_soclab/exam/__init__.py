"""The exam: from a scenario and a seed to a fresh case, with raw logs and a live intruder."""
