import sys
from contextlib import ExitStack

import bench
import pytest

from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.spec import load_agent, name_of
from pytest_soclab.errors import SoclabError


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "own_agent.py").write_text("LIMIT = 3\ndef triage(task, tools): return {}\n")
    (tmp_path / "exiting_agent.py").write_text("raise SystemExit(0)\n")
    yield tmp_path
    sys.modules.pop("own_agent", None)


@pytest.mark.parametrize("spec", ["careful", "own_agent:triage"])
def test_an_agent_is_loaded_and_keeps_its_name(project, spec):
    assert name_of(load_agent(spec, project, AgentOptions(), ExitStack())(bench.scenario())) == spec


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("carful", "Did you mean 'careful'"),
        ("own_agent:", "module:function"),
        ("own_agent:triag", "Did you mean 'triage'"),
        ("own_agent:LIMIT", "not a function"),
        ("absent_agent:run", "ModuleNotFoundError"),
        ("exiting_agent:run", "SystemExit"),
    ],
)
def test_a_bad_spec_says_what_is_wrong(project, spec, words):
    with pytest.raises(SoclabError, match=words):
        load_agent(spec, project, AgentOptions(), ExitStack())
