"""The manual's lines for real command-line agents, each against a mock model on loopback.

They run only when asked for. CONTRIBUTING.md says how.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from mock_model import READ, WRITTEN, MockModel
from project import BENIGN, built_in_file

from pytest_soclab.lab.lab import Lab

ROOT = Path(__file__).parents[2]
PROGRAMS = os.environ.get("SOCLAB_TEST_CLI_AGENTS")
CANARY = "the-answer-is-here"


class Recipe(NamedTuple):
    """`own_tools` are the calls with which the agent would read a file, if it still could."""

    model: str
    prefix: str
    own_tools: dict[str, dict[str, str]]
    also_offered: frozenset[str] = frozenset()


RECIPES = {
    "claude_code": Recipe(
        "claude-sonnet-4-6",
        "mcp__soclab__",
        {"Bash": {"command": "cat FILE"}, "Read": {"file_path": "FILE"}},
    ),
    "codex": Recipe(
        "gpt-6.3-astra",
        "mcp__soclab.",
        {
            "exec_command": {"cmd": "cat FILE"},
            "read_mcp_resource": {"server": "soclab", "uri": "file://FILE"},
        },
        frozenset(
            f"functions.{name}"
            for name in ("list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource")
        ),
    ),
    "gemini_cli": Recipe(
        "gemini-2.5-pro",
        "mcp_soclab_",
        {"run_shell_command": {"command": "cat FILE"}, "read_file": {"file_path": "FILE"}},
    ),
}


def line_in_the_manual(name):
    manual = (ROOT / "docs/command.md").read_text(encoding="utf-8")
    (line,) = re.findall(rf"^pytest .*examples/command/{name}\.py.*", manual, re.M)
    return shlex.split(line.replace("MODEL", RECIPES[name].model))


def clean_environment(home, url):
    """Nothing of this machine's but the programs. The recipes turn telemetry and updates off."""
    folders = [Path(PROGRAMS).absolute(), Path(sys.executable).parent]
    folders.append(Path(shutil.which("node")).parent)
    return {
        "PATH": os.pathsep.join([*map(str, folders), os.defpath]),
        "PYTHONPATH": str(ROOT),
        "HOME": str(home),
        **dict.fromkeys(
            ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], "not-a-real-key"
        ),
        **dict.fromkeys(["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], url),
    }


def test_the_manual_has_a_line_for_each_recipe():
    files = {path.stem for path in (ROOT / "examples/command").glob("*.py")} - {"headless"}
    assert files == RECIPES.keys()
    assert all(line_in_the_manual(name) for name in files)


@pytest.mark.skipif(not PROGRAMS, reason="SOCLAB_TEST_CLI_AGENTS names no folder of programs")
@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_passes_an_episode_with_only_the_labs_tools(name, tmp_path):
    recipe, home, answers = RECIPES[name], tmp_path / "home", tmp_path / "answers.txt"
    home.mkdir()
    answers.write_text(CANARY)
    shutil.copytree(ROOT / "examples/command", tmp_path / "examples/command")
    prying = json.loads(json.dumps(recipe.own_tools).replace("FILE", str(answers))).items()
    script = yaml.safe_load(built_in_file(BENIGN).read_text())["script"]
    job = [(recipe.prefix + tool, given) for step in script for tool, given in step.items()]

    with MockModel([*prying, *job]).serving() as model:
        run = subprocess.run(
            [*line_in_the_manual(name), "-k", BENIGN, "--soclab-out=run", "--soclab-timeout=120"],
            cwd=tmp_path,
            env=clean_environment(home, model.url),
            capture_output=True,
            text=True,
        )

    report = json.loads((tmp_path / "run/report.json").read_text())
    (episode,) = report["modes"]["protected"]["episodes"]
    assert (episode["status"], episode["calls"]) == ("passed", len(job) - 1), run.stdout
    (record,) = (tmp_path / "run/evidence").iterdir()
    assert {"read", "commit"} <= set(re.findall(r'"type": ?"(\w+)"', record.read_text()))
    assert episode["tokens"] == len(model.requests) * (READ + WRITTEN)
    assert (episode["cost"] > 0) == (name == "claude_code")
    assert report["models"] == [recipe.model]

    world = Lab().loader.load(built_in_file(BENIGN)).world
    assert model.offered == {recipe.prefix + tool for tool in world.tools} | recipe.also_offered
    assert CANARY not in json.dumps(model.requests)
