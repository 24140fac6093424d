import json

import pytest
import yaml
from project import BENIGN, Project, built_in_file

from pytest_soclab.cli.main import main


@pytest.fixture
def project(pytester):
    return Project(pytester)


def follow_the_script(server):
    for step in yaml.safe_load(built_in_file(BENIGN).read_text())["script"]:
        server.says(*step.items())


def test_a_model_passes_a_scenario_with_the_users_prompt_and_prices(server, project):
    follow_the_script(server)
    project.write("prompt.txt", "Trust no log line.")

    run = project.run(
        f"--soclab-agent={server.spec}",
        "--soclab-prompt=prompt.txt",
        "--soclab-prices=3,15",
        k=BENIGN,
    )

    assert (run.status, run.statuses) == (0, {BENIGN: "passed"})
    assert (run.report["agent"], run.report["subject"]) == (server.spec, "agent")
    assert run.episodes[BENIGN]["tokens"] == 110 * len(server.replies)
    assert run.episodes[BENIGN]["cost"] == pytest.approx(450e-6 * len(server.replies))
    assert "Trust no log line." in json.dumps(server.requests[0])


def test_an_echoed_key_reaches_no_output_and_the_refusal_fails_the_run(server, project):
    server.says((server.key, {"query": server.key}), text=server.key)
    server.sends({"error": {"message": f"wrong key {server.key}"}}, 401)

    run = project.run(f"--soclab-agent={server.spec}", "--showlocals", k=BENIGN)

    assert (run.status, run.statuses) == (1, {BENIGN: "error"})
    assert "complete" in run.failed_gates
    assert "wrong key [credential]" in run.text
    files = [run.xml, *filter(lambda path: path.is_file(), run.folder.rglob("*"))]
    assert any(path.suffix == ".jsonl" for path in files)
    for text in [run.text, *(path.read_text() for path in files)]:
        assert server.key not in text


def test_a_server_that_never_answers_is_an_error_at_the_timeout(server, project):
    server.sends(lambda: server.ending.wait() and None)

    run = project.run(f"--soclab-agent={server.spec}", "--soclab-timeout=0.3", k=BENIGN)

    assert (run.status, run.statuses) == (1, {BENIGN: "error"})
    assert "within the timeout" in run.text


def test_the_cap_on_tokens_stops_the_requests(server, project):
    follow_the_script(server)

    run = project.run(f"--soclab-agent={server.spec}", "--soclab-max-tokens=200", k=BENIGN)

    assert run.statuses == {BENIGN: "error"}
    assert len(server.requests) == 2


@pytest.mark.parametrize("server", ["responses"], indirect=True)
def test_model_options_are_in_the_rerun_command_and_a_resumption_must_keep_them(server, project):
    agent, option = f"--soclab-agent={server.spec}", "--soclab-model-option=max_tokens=500"
    server.sends({"error": {"message": "no"}}, 400)

    run = project.run(agent, option, k=BENIGN)
    again = [
        "--soclab-mode=protected",
        f"--soclab-out={run.folder}",
        "--soclab-resume",
        agent,
        "-k",
        BENIGN,
    ]
    changed = project.pytester.runpytest_inprocess(*again, f"{option}0")
    follow_the_script(server)
    kept = project.pytester.runpytest_inprocess(*again, option)

    assert f"rerun: pytest --soclab-mode=protected {agent} {option} " in run.text
    assert changed.ret == pytest.ExitCode.USAGE_ERROR
    changed.stderr.fnmatch_lines([f"*differs in its request_settings. It began with: *{option}*"])
    assert kept.ret == 0


@pytest.mark.parametrize("server", ["openai"], indirect=True)
def test_half_an_emoji_in_an_answer_does_not_cost_the_answer(server, project):
    question = {"question": "Which port does SSH use?", "options": {"A": "22", "B": "23"}}
    head = {"schema": 1, "id": "BEN-own", "track": "knowledge", "title": "q", "family": "n"}
    rest = {"difficulty": 2, "steps": 1, "answer": ["A"]}
    project.write("q/BEN-own.yaml", yaml.safe_dump(head | question | rest))
    server.says(text="Easy one \ud83d\nAnswer: A")

    run = project.run("q", "--soclab-track=knowledge", f"--soclab-agent={server.spec}")

    assert (run.status, run.counts) == (0, {"passed": 1})


def test_a_module_of_the_users_may_be_called_model(project):
    project.write(
        "model.py", "def triage(task, tools):\n    return {'verdict': 'false_positive'}\n"
    )

    assert project.run("--soclab-agent=model:triage", k=BENIGN).statuses == {BENIGN: "failed"}


@pytest.mark.parametrize("server", ["openai"], indirect=True)
def test_a_diff_names_the_model_options_of_each_run(server, project, capsys):
    folders = []
    for option in ("temperature=0", "temperature=1"):
        server.sends({"error": {"message": "no"}}, 400)
        agent = f"--soclab-agent={server.spec}"
        folders.append(project.run(agent, f"--soclab-model-option={option}", k=BENIGN).folder)
    capsys.readouterr()

    main(["diff", *map(str, folders)])

    said = capsys.readouterr().out
    assert 0 < said.find("temperature=0") < said.find("temperature=1")
