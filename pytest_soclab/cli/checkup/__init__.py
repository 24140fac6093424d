"""What `soclab doctor` works out besides the wiring: the server's context, and a run's tokens."""
