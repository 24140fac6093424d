"""The user's own MCP gateway, between the agent and the simulator, in place of the controls."""
