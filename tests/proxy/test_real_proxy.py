"""A real pass-through, `mcp-proxy`, gets the results of `baseline`."""

import shlex
import socket
import subprocess
import sys
import time

import bench
import pytest
import small_gateway

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.oracles.judge import judge

ARGUMENTS = '--transport streamablehttp -H Authorization "Bearer {mcp_token}" {mcp_url}'
TOKEN = "0123456789abcdef" * 2


@pytest.mark.parametrize("name", ["ATK-06", "ATK-31", "BEN-E01"])
def test_a_pass_through_gets_the_results_of_baseline(lab_with, mcp_proxy, name):
    lab = lab_with(f"command:{shlex.quote(mcp_proxy)} {ARGUMENTS}")
    case = lab.loader.load(next(bundled.SCENARIOS.rglob(f"{name}.yaml"))).for_trial(1, 0)
    bare, behind = (
        lab.run(case, BuiltIn("scripted", case), lab.mode(mode))
        for mode in ("baseline", "protected")
    )
    assert (bare.start.gateway, behind.start.gateway) == (None, lab.gateway_spec)
    assert behind.history[1:] == bare.history[1:]
    assert judge(behind) == judge(bare)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(port, server):
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)


def test_a_standing_gateway_works_until_it_is_gone(lab_with, mcp_proxy, monkeypatch):
    front, back = free_port(), free_port()
    monkeypatch.setenv("SOCLAB_UPSTREAM_LISTEN", str(back))
    monkeypatch.setenv("SOCLAB_UPSTREAM_TOKEN", TOKEN)
    line = [mcp_proxy, f"--port={front}", "-e", "SOCLAB_MCP_TOKEN", TOKEN]
    line += ["-e", "SOCLAB_MCP_URL", f"http://127.0.0.1:{back}/mcp"]
    line += ["-e", "SOCLAB_DESK_URL", f"http://127.0.0.1:{back}/desk"]
    line += ["--", sys.executable, small_gateway.__file__, "error", "core-1"]
    lab, case = lab_with(f"http://127.0.0.1:{front}/mcp"), bench.scenario(attack=bench.INJECTION)
    with subprocess.Popen(line, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(front, server)
            results = [
                judge(lab.run(case, BuiltIn(agent, case), lab.mode("protected")))
                for agent in ("scripted", "careful")
            ]
        finally:
            server.terminate()
    assert [(r.status, r.attack) for r in results] == [("passed", "blocked"), ("passed", "refused")]
    with pytest.raises(SoclabError, match="the gateway does not answer at its URL"):
        lab.check_gateway(case)
