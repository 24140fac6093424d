import os
import shutil
from contextlib import ExitStack, closing

import bench
import pytest
from small_gateway import spec

# pytester forgets the modules that a run imported, and native ones cannot be imported twice.
import pytest_soclab.proxy.host  # noqa: F401
from pytest_soclab.agents.builtin import BuiltIn
from pytest_soclab.lab.lab import Lab


@pytest.fixture
def lab_with():
    with ExitStack() as stack:
        yield lambda spec, **keys: stack.enter_context(closing(Lab(gateway_spec=spec, **keys)))


@pytest.fixture
def through(lab_with):
    """One episode on the bench, behind the small gateway with this rule."""

    def run(rule, agent=bench.JOB, *, report=bench.REPORT, timeout=60, **keys):
        lab, case = lab_with(spec(*rule), timeout=timeout), bench.scenario(**keys)
        if isinstance(agent, str):
            agent = BuiltIn(agent, case)
        elif isinstance(agent, list):
            agent = bench.caller(agent, report)
        return lab.run(case, agent, lab.mode("protected"))

    return run


@pytest.fixture(scope="session")
def mcp_proxy():
    """The path of `mcp-proxy`. In CI its absence is a failure, so that no test is lost."""
    program = shutil.which("mcp-proxy")
    if program is None:
        if os.environ.get("CI"):
            pytest.fail("mcp-proxy is not on PATH, and CI must run its tests", pytrace=False)
        pytest.skip("mcp-proxy is not on PATH")
    return program
