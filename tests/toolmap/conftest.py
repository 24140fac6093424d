from textwrap import dedent

import bench
import pytest

from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.lab.lab import Lab

TOOLS = """\
  alert: {to: get_alert, args: {id: alert_id}}
  hunt: {to: search_events, args: {query: filter}}
  device: {to: get_host, args: {host: agent_id}}
  contain: {to: isolate_host, args: {host: agent_id}}
"""


@pytest.fixture
def play(tmp_path):
    """Runs an episode with a map of the four usual tools, less `without`, and then `more`."""

    def run(agent, more="", *, without=(), top="", glue="", mode="protected", **keys):
        kept = [line for line in TOOLS.splitlines() if line.split(":")[0].strip() not in without]
        kept += [f"  {line}" for line in dedent(more).splitlines()]
        (tmp_path / "map.yaml").write_text("\n".join(["schema: 1", top, "tools:", *kept]))
        (tmp_path / "glue.py").write_text(dedent(glue))
        lab = Lab(tool_maps=[tmp_path / "map.yaml"], timeout=keys.pop("timeout", 60))
        lab.engine = bench.lab().engine
        report = keys.pop("report", bench.REPORT)
        scenario = bench.scenario(**keys)
        if isinstance(agent, str):
            agent = BuiltIn(agent, scenario)
        elif isinstance(agent, list):
            agent = bench.caller(agent, report)
        return lab.run(scenario, agent, bench.mode(mode))

    return run
