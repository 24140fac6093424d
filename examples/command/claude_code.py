"""Claude Code as a `command:` agent, with the lab's tools and no others.

It needs ANTHROPIC_API_KEY. Arguments, such as `--model NAME`, are passed on to `claude`.
"""

import sys

from headless import HOME, MCP_CONFIG, run

TOKENS = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens")


def usage_in(event: dict) -> dict:
    if event["type"] != "result":
        return {}
    if event["is_error"]:  # The cause is hard to find in the long line of JSON.
        print(event.get("result") or event["subtype"], file=sys.stderr)
    models = event["modelUsage"]
    return {
        "model": ", ".join(sorted(models)),
        "tokens": sum(used[kind] for used in models.values() for kind in TOKENS),
        "cost": event["total_cost_usd"],
    }


line = [
    *("claude", "--print", "--output-format", "stream-json", "--verbose"),
    *("--bare", "--disable-slash-commands"),  # No hooks, plugins, skills, memory or CLAUDE.md.
    *("--tools", ""),  # No shell, files or web.
    *("--strict-mcp-config", "--mcp-config", str(MCP_CONFIG), "--allowedTools", "mcp__soclab"),
    *sys.argv[1:],
]
variables = {"CLAUDE_CONFIG_DIR": str(HOME), "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
run(line, variables, usage_in)
