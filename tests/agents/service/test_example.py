"""The example service, which is on the official MCP client."""

import importlib
from pathlib import Path

import pytest
import webhook
from project import PAIR, Project

from pytest_soclab.cli.main import main

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture
def url(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    with webhook.running(handler=importlib.import_module("service").Webhook) as server:
        yield server.url


@pytest.mark.parametrize(("suite", "k"), [("basic", PAIR), ("exam", "BEN-E01")])
def test_the_analyst_does_the_same_as_a_service_as_in_process(pytester, url, suite, k):
    project = Project(pytester)
    direct = project.run(f"--soclab-suite={suite}", "--soclab-agent=analyst:triage", k=k)
    served = project.run(f"--soclab-suite={suite}", f"--soclab-agent={url}", k=k)
    assert "error" not in served.statuses.values(), served.text
    assert served.episodes == direct.episodes


def test_the_doctor_takes_a_url(url, capsys):
    assert main(["doctor", url]) == 0
    assert "ok   uses the tools\nok   concludes" in capsys.readouterr().out


def test_the_doctor_does_not_credit_a_pipeline_with_the_labs_read(monkeypatch, capsys):
    monkeypatch.setenv("SOCLAB_MCP_TOKEN", webhook.TOKEN)
    port = webhook.free_port()
    with webhook.running(lambda request: request.respond({"verdict": "undetermined"})) as server:
        assert main(["doctor", server.url, f"--mcp-listen={port}"]) == 0
    assert capsys.readouterr().out.startswith("ok   takes a connection\nok   concludes")
    assert server.requests[0].job["mcp"]["url"] == f"http://127.0.0.1:{port}/mcp"
