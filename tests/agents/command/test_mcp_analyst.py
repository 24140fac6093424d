import json
import shlex
import socket
import sys
from pathlib import Path

import pytest
from project import Project

EXAMPLES = Path(__file__).parents[3] / "examples"


def history(run):
    """Every event of every episode, less what follows from the agent's name."""
    return {
        name: [
            {key: value for key, value in json.loads(line).items() if key not in ("agent", "prev")}
            for line in (run.folder / episode["record"]).read_text().splitlines()
        ]
        for name, episode in run.episodes.items()
    }


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_analyst_does_the_same_over_mcp_as_in_process(pytester, monkeypatch, transport):
    project = Project(pytester)
    pytester.syspathinsert(EXAMPLES)
    direct = project.run("-m", "smoke", "--soclab-agent=analyst:triage")
    line = shlex.join([sys.executable, str(EXAMPLES / "mcp_analyst.py"), transport])
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{dead_proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        served = project.run("-m", "smoke", "-n", "2", f"--soclab-agent=command:{line}", apart=True)
    assert "passed" in direct.statuses.values()
    assert "error" not in served.statuses.values(), served.text
    assert served.episodes == direct.episodes
    assert history(served) == history(direct)
    assert served.card["score"] == direct.card["score"]
