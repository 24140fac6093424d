"""Runs an agent under a deadline, and keeps what it does from harming the run."""
