"""Serves an episode's tools over MCP. `server` needs the `mcp` extra, so import it late."""
