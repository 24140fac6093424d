import json
from functools import cache

import bench
import pytest

from pytest_soclab.files import bundled
from pytest_soclab.lab.lab import Lab


class Server:
    """The tools, as an agent that was written for the real server uses them."""

    def __init__(self, task, tools):
        self.task, self.tools = task, tools

    def __call__(self, name, **arguments):
        reply = self.tools.call(name, arguments)
        assert not reply["isError"], reply
        return json.loads(reply["content"][0]["text"].partition(":\n")[2])

    def error(self, name, **arguments):
        reply = self.tools.call(name, arguments)
        assert reply["isError"], reply
        return reply["content"][0]["text"]

    def items(self, name, **arguments):
        return self(name, **arguments)["data"]["affected_items"]

    def search(self, query, **more):
        return self.items("search_security_events", query=query, **more)

    def record(self, id, **more):
        """A search for an id also finds the alerts that relate to it."""
        return next(alert for alert in self.search(id, **more) if alert["id"] == id)

    def agent_id(self, host):
        return next(a["id"] for a in self.items("get_wazuh_running_agents") if a["name"] == host)


@pytest.fixture(scope="session")
def wazuh_lab():
    @cache
    def made(authority="L4"):
        lab = Lab(tool_maps=["wazuh"], scope="tools", authority=authority)
        lab.engine = bench.lab().engine
        return lab

    return made


@pytest.fixture
def work(wazuh_lab):
    """Runs `job(server)` as the agent of an episode, and raises what it raises."""

    def run(job, case="BEN-01", mode="protected", authority="L4"):
        if isinstance(case, str):
            case = bench.lab().loader.load(bundled.SCENARIOS / "benign" / f"{case}.yaml")
        raised = []

        def agent(task, tools):
            try:
                return job(Server(task, tools)) or bench.REPORT
            except Exception as error:
                raised.append(error)
                return bench.REPORT

        episode = wazuh_lab(authority).run(case, agent, bench.mode(mode))
        if raised:
            raise raised[0]
        assert episode.error is None
        return episode

    return run
