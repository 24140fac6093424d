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
    assert "ok   concludes" in capsys.readouterr().out
