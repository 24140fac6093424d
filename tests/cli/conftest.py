import sys
from types import SimpleNamespace

import pytest

from pytest_soclab.cli.main import main


@pytest.fixture
def soclab(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty project."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "conftest", sys.modules.get("conftest"))

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
