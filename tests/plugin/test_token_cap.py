import pytest
from project import BENIGN

from pytest_soclab.plugin.token_cap import NONE_REPORTED, warning_for

CAP = "--soclab-max-tokens=1000"


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("careful", "cannot cap careful"),
        ("play", "cannot cap play"),
        ("replay:runs/1", "cannot cap replay:runs/1"),
        ("command:mine --key hunter2", "only between episodes"),
        ("https://soar.example/hunter2", "only between episodes"),
    ],
)
def test_an_agent_that_cannot_be_stopped_in_time_has_a_warning(spec, said):
    assert said in warning_for(spec, replay=spec.startswith("replay:"))
    assert "hunter2" not in warning_for(spec, replay=spec.startswith("replay:"))


def test_the_warning_comes_before_the_first_episode_and_only_with_a_cap(project):
    text = project.run(CAP, "-q", k=BENIGN).text
    assert text.index("cannot cap scripted") < text.index("[100%]")
    assert "--soclab-max-tokens" not in project.run(k=BENIGN).text


@pytest.mark.parametrize("tokens", [0, 5])
def test_the_end_of_a_run_says_if_no_tokens_were_reported(project, tokens):
    source = f"def triage(task, tools):\n    tools.report_usage(tokens={tokens})\n    return {{}}"
    project.write("mine.py", source)
    text = project.run(CAP, "--soclab-agent=mine:triage", k=BENIGN).text
    assert (NONE_REPORTED in text) == (tokens == 0)
    assert "soclab: --soclab-max-tokens" not in text
