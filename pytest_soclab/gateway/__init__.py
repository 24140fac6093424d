"""The policy gateway between the agent and the simulator."""
