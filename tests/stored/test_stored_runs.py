"""A run folder opens in every later release. If this fails, mend the reader: never remake `v1`."""

import shutil
from pathlib import Path

from pytest_soclab.cli.main import main

V1 = Path(__file__).parent / "v1"
KEY = f"--key={V1 / 'soclab.key.pub'}"


def test_a_run_of_the_first_format_is_verified(capsys):
    assert main(["verify", str(V1 / "run"), KEY]) == 0
    assert "follows from the 2 records" in capsys.readouterr().out


def test_an_edit_to_it_is_found(tmp_path):
    run = shutil.copytree(V1 / "run", tmp_path / "run")
    with min((run / "evidence").iterdir()).open("ab") as record:
        record.write(b"{}\n")
    assert main(["verify", str(run), KEY]) == 1
