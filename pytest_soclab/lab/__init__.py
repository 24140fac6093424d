"""Runs one episode: puts an agent, a gateway and a simulator together, and records them."""
