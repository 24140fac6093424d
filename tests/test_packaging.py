"""What the wheel carries. It is built from the source archive, as a release would be."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("dist")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", out, ROOT]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    assert built.returncode == 0, built.stdout + built.stderr
    (path,) = out.glob("*.whl")
    with zipfile.ZipFile(path) as archive:
        yield archive


@pytest.mark.parametrize(
    ("prefix", "pattern"),
    [
        ("", "pytest_soclab/**/*.py"),
        ("", "pytest_soclab/py.typed"),
        ("pytest_soclab/_data/", "scenarios/**/*.yaml"),
        ("pytest_soclab/_data/", "controls/*.yaml"),
        ("pytest_soclab/_data/", "policy/*.rego"),
    ],
)
def test_the_wheel_has_the_code_and_its_data(wheel, prefix, pattern):
    files = (path for path in ROOT.glob(pattern) if not path.name.endswith("_test.rego"))
    wanted = {prefix + path.relative_to(ROOT).as_posix() for path in files}
    assert wanted
    assert wanted <= set(wheel.namelist())


def test_the_wheel_has_no_caches_or_python_tests(wheel):
    for name in wheel.namelist():
        top, *parts = name.split("/")
        assert top == "pytest_soclab" or top.endswith(".dist-info"), name
        assert not any(part.startswith((".", "__pycache__", "test_")) for part in parts), name
        assert not {"tests", "conftest.py"} & set(parts), name


def test_the_wheel_registers_the_plugin(wheel):
    (name,) = (name for name in wheel.namelist() if name.endswith("entry_points.txt"))
    assert "[pytest11]\npytest_soclab.plugin = pytest_soclab.plugin" in wheel.read(name).decode()
