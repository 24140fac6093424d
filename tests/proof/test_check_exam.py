import pytest

from pytest_soclab.cli.main import main

OWN = """\
schema: 1
id: {id}
title: A borrowed laptop
suite: exam
family: identity
difficulty: 2
size: small
entry: sign_in
moves: [{moves}]
alert: reset
variants:
  intruder: {{}}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda id, moves: (tmp_path / f"{id}.yaml").write_text(OWN.format(id=id, moves=moves))


def test_a_users_own_file_is_proved(write, capsys):
    write("BEN-E90", "reset")
    assert main(["check", "BEN-E90.yaml", "--seed", "7"]) == 0
    out = capsys.readouterr().out
    assert "from the seed 7" in out
    assert "1 of 1 exam files proved" in out
    assert "NOT PROVED" not in out


def test_a_flaw_is_shown_with_its_file_and_variant(write, capsys):
    write("BEN-E90", "reset")
    write("BEN-E91", "reset: 4")
    assert main(["check", "."]) == 1
    out = capsys.readouterr().out
    assert "BEN-E91.yaml: intruder: not true that" in out
    assert "it has 5 victims, and a small case has 4 at most" in out
    assert "1 of 2 exam files proved" in out


def test_a_file_that_cannot_be_drawn_is_named(write, capsys):
    write("BEN-E90", "reset: 15, reset: 15, reset: 15")
    assert main(["check", "BEN-E90.yaml"]) == 2
    assert "BEN-E90.yaml: the moves involve more people" in capsys.readouterr().err
