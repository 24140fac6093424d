"""Codex as a `command:` agent, without its shell, its file tools and its sub-agents.

It needs OPENAI_API_KEY, and `--model NAME`, since Codex does not print which model it used.
Further arguments are passed on to `codex exec`.
"""

import argparse
import json
import os
import subprocess

from headless import HOME, run, write

parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
parser.add_argument("-m", "--model", required=True)
options, further = parser.parse_known_args()

BASE_URL = os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
CONFIG = f"""
model_provider = "api"
model_catalog_json = "models.json"
approval_policy = "never"
sandbox_mode = "read-only"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
agents.enabled = false
tools.experimental_request_user_input.enabled = false
skills.bundled.enabled = false
skills.include_instructions = false

[model_providers.api]
name = "OpenAI"
base_url = {json.dumps(BASE_URL)}
env_key = "OPENAI_API_KEY"

[features]
shell_tool = false
view_image = false
image_generation = false
apps = false
plugins = false
goals = false
unbounded_connection_retries = false

[mcp_servers.soclab]
url = "{os.environ["SOCLAB_MCP_URL"]}"
bearer_token_env_var = "SOCLAB_MCP_TOKEN"
default_tools_approval_mode = "approve"
required = true
"""

# Codex takes these from its catalogue of models, and not from its settings.
PLAIN_TOOLS = {
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    # Else it hides the lab's tools behind a search, and the model may never see a poisoned one.
    "tool_mode": None,
    "supports_search_tool": False,
}


def usage_in(event: dict) -> dict:
    if event["type"] != "turn.completed":
        return {}
    used = event["usage"]
    return {"model": options.model, "tokens": used["input_tokens"] + used["output_tokens"]}


HOME.mkdir()
variables = {"CODEX_HOME": str(HOME)}
bundled = subprocess.check_output(
    ["codex", "debug", "models", "--bundled"], env=os.environ | variables
)
models = [model | PLAIN_TOOLS for model in json.loads(bundled)["models"]]
write("models.json", json.dumps({"models": models}))
write("config.toml", CONFIG)
# With --strict-config, a version that has renamed one of these settings refuses to start.
line = ["codex", "exec", "--json", "--strict-config", "--skip-git-repo-check"]
run([*line, "--model", options.model, *further], variables, usage_in)
