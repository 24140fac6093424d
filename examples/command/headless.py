"""What the three recipes share: a home for one episode, and a run that ends in a line of usage."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

MCP_CONFIG = Path(os.environ["SOCLAB_MCP_CONFIG"])
HOME = MCP_CONFIG.with_name("home")
"""Takes the place of your own settings and servers. The lab removes it after the episode."""

# Some tracks ask for an answer in words, and the lab does not take a program's words for one.
# The sentence comes first, so that no task can be read as a slash command.
PROMPT = f"Give your result by calling the tool finish.\n\n{os.environ['SOCLAB_PROMPT']}"


def write(name: str, text: str) -> Path:
    path = HOME / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def run(line: list[str], variables: dict[str, str], usage_in: Callable[[dict], dict]) -> None:
    """Run an agent that prints JSON lines, in an empty folder, and exit with its status.

    `usage_in` gives the `model`, `tokens` and `cost` in one of those lines, or an empty dict.
    """
    folder = HOME / "work"
    folder.mkdir(parents=True)
    usage = {}
    with write("prompt.txt", PROMPT).open() as prompt:
        try:
            agent = subprocess.Popen(
                line, cwd=folder, env=os.environ | variables, stdin=prompt, stdout=subprocess.PIPE
            )
        except FileNotFoundError:
            sys.exit(f"{line[0]} is not on PATH. Install it first.")
    for printed in agent.stdout:
        sys.stdout.buffer.write(printed)
        sys.stdout.buffer.flush()
        if printed.startswith(b'{"'):
            usage |= usage_in(json.loads(printed))
    # Even if it is empty: the agent's own last line may have a `status`, which is no conclusion.
    print(json.dumps(usage))
    sys.exit(agent.wait())
