from contextlib import ExitStack, closing
from dataclasses import replace

import bench
import pytest
import webhook

# pytester forgets the modules that a run imported, and the SDK is slow to import again.
import pytest_soclab.agents.mcp.server  # noqa: F401
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.service import load


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    for name in ("MCP_URL", "MCP_TOKEN", "SERVICE_TOKEN", "SERVICE_HEADER"):
        monkeypatch.delenv(f"SOCLAB_{name}", raising=False)


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def service(stack, tmp_path):
    """Starts a service that does `work`. Its `run` plays one episode against it."""

    def start(work, *, url="http://{}/hook", timeout=30, standing=None, tool_map=None):
        server = stack.enter_context(webhook.running(work))
        address = url.format(f"127.0.0.1:{server.server_port}")
        options = AgentOptions(timeout=timeout, standing=standing)
        agent = stack.enter_context(closing(load(address, options)))
        lab = bench.lab()
        if tool_map:
            (tmp_path / "map.yaml").write_text(f"schema: 1\n{tool_map}")
            lab = stack.enter_context(closing(replace(lab, tool_maps=[tmp_path / "map.yaml"])))

        def run(controls="protected", case=None, **keys):
            case = case or bench.scenario(**keys)
            return lab.run(case, agent.when_ready(), bench.mode(controls))

        server.run = run
        return server

    return start
