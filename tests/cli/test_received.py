"""The code in a run folder is never run, and the code of the project that reads it is."""

import os
import shutil
import subprocess
import sys

import pytest
from project import Project

CONFTEST = """
def pytest_soclab_oracles():
    try:
        import optional
    except ImportError:
        pass
    return {"anything": lambda episode: None}
"""
SCRIPT = ["-c", "import sys; from pytest_soclab.cli.main import main; sys.exit(main())"]


@pytest.fixture
def project(pytester):
    return Project(pytester)


def plant(folder, *names):
    for name in names:
        (folder / name).write_text(f"open({str(folder / 'ran')!r}, 'w').close()\n")


def soclab(cwd, *words, start=("-m", "pytest_soclab"), path=()):
    own = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    kept = [entry for entry in own if os.path.exists(f"{entry}/pytest_soclab")]  # noqa: PTH110
    env = os.environ | {"PYTHONPATH": os.pathsep.join([*path, *kept])}
    command = [sys.executable, *start, *map(str, words)]
    return subprocess.run(command, cwd=cwd, env=env, check=False).returncode


@pytest.mark.parametrize("command", ["verify", "report", "diff"])
def test_nothing_is_run_from_inside_a_run_folder(project, command):
    run = project.run(k="BEN-01").folder
    (run / "notes").mkdir()
    for folder, name in ((run, "."), (run / "notes", "..")):
        plant(folder, "conftest.py", "argparse.py", "tabulate.py", "pydantic.py")
        assert soclab(folder, command, *[name] * (1 + (command == "diff"))) == 0
        assert not (folder / "ran").exists()


def test_nor_when_the_folder_is_on_pythonpath_or_another_run_is_named(project):
    run = project.run(k="BEN-01").folder
    other = shutil.copytree(run, project.path / "other")
    plant(run, "conftest.py", "tabulate.py", "pydantic.py")
    assert soclab(run, "verify", other, start=SCRIPT, path=["."]) == 0
    assert not (run / "ran").exists()


def test_nor_when_the_folder_has_lost_its_journal(project):
    run = project.run(k="BEN-01").folder
    (run / "journal.ndjson").unlink()
    plant(run, "conftest.py")
    assert soclab(run, "verify", ".") == 1
    assert not (run / "ran").exists()


def test_a_projects_oracles_judge_its_runs_and_import_nothing_from_them(project):
    project.write("conftest.py", CONFTEST)
    project.scenario("scenarios/BEN-acme-01.yaml", edit=("expect:\n", "expect:\n  - anything\n"))
    run = project.run(k="acme").folder.rename(project.path / "optional")
    plant(run, "conftest.py", "__init__.py")
    assert soclab(project.path, "verify", run) == 0
    assert soclab(run, "verify", ".") == 2
    assert not (run / "ran").exists()
