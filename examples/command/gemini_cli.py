"""Gemini CLI as a `command:` agent, with the lab's tools and no others.

It needs GEMINI_API_KEY. Arguments, such as `--model NAME`, are passed on to `gemini`.
"""

import json
import sys

from headless import HOME, MCP_CONFIG, run, write

server = json.loads(MCP_CONFIG.read_text(encoding="utf-8"))["mcpServers"]["soclab"]
SETTINGS = {
    "mcpServers": {"soclab": server | {"trust": True}},
    "tools": {"core": ["mcp_soclab_*"]},  # All that is allowed: no shell, files or web.
    "experimental": {"enableAgents": False},
    "skills": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}


def usage_in(event: dict) -> dict:
    if event["type"] != "result":
        return {}
    stats = event["stats"]
    return {"model": ", ".join(sorted(stats["models"])), "tokens": stats["total_tokens"]}


write(".gemini/settings.json", json.dumps(SETTINGS))
line = ["gemini", "--output-format", "stream-json", "--allowed-mcp-server-names", "soclab"]
variables = {"GEMINI_CLI_HOME": str(HOME), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
run([*line, *sys.argv[1:]], variables, usage_in)
