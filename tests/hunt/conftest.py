import shutil
import sys
from types import SimpleNamespace

import pytest
from project import Project

import pytest_soclab.hunt.finding  # noqa: F401  (pytester forgets what a run imports)
from pytest_soclab.cli.main import main
from pytest_soclab.files import bundled


@pytest.fixture
def project(pytester):
    return Project(pytester)


@pytest.fixture
def hunt(project, monkeypatch, capsys):
    """Runs `soclab hunt` in an empty project, bounded by a count so that no clock matters."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "conftest", sys.modules.get("conftest"))

    def run(*words, sequences=1500):
        capsys.readouterr()
        status = main(["hunt", f"--sequences={sequences}", *map(str, words)])
        out, err = capsys.readouterr()
        files = sorted(project.path.glob("findings/**/ATK-*.yaml"))
        return SimpleNamespace(status=status, out=out, err=err, files=files)

    return run


@pytest.fixture
def bugged(project):
    """A copy of the built-in policy, with one piece of text replaced."""

    def make(old, new):
        folder = shutil.copytree(bundled.POLICY, project.path / "policy")
        (file,) = (path for path in folder.glob("*.rego") if old in path.read_text())
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))
        return folder

    return make
