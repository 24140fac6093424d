"""What the program is handed: its environment, and a file that says how to reach the tools."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

UPSTREAM_TOKEN = "SOCLAB_UPSTREAM_TOKEN"
GATEWAY_TOKEN = "SOCLAB_GATEWAY_TOKEN"
"""These two open the sides of a user's gateway past the record, so no program inherits them."""

_LOOPBACK = "127.0.0.1,localhost"


@contextmanager
def mcp_config(connection: Mapping[str, str]) -> Iterator[Path]:
    """Write the MCP configuration, with an `env` of its own: launchers pass on few variables."""
    relay = Path(__file__).with_name("relay.py")
    entry = {"command": sys.executable, "args": ["-I", "-S", str(relay)], "env": dict(connection)}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "mcp.json")
        path.touch(0o600)
        path.write_text(json.dumps({"mcpServers": {"soclab": entry}}, indent=2), encoding="utf-8")
        yield path


def environment(prompt: str, config: Path, connection: Mapping[str, str]) -> dict[str, str]:
    return {**inherited(), **connection, "SOCLAB_PROMPT": prompt, "SOCLAB_MCP_CONFIG": str(config)}


def inherited() -> dict[str, str]:
    """The user's environment without pytest's variables, which can name the scenario."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    for name in (UPSTREAM_TOKEN, GATEWAY_TOKEN):
        own.pop(name, None)
    direct = {}
    for name in ("no_proxy", "NO_PROXY"):
        hosts = own.get(name) or own.get(name.swapcase(), "")
        direct[name] = "*" if hosts.strip() == "*" else f"{hosts},{_LOOPBACK}".lstrip(",")
    return own | direct
