import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.lab.lab import Lab

OWN = """\
schema: 1
id: BEN-acme-01
title: A program settles in
suite: exam
size: small
entry: download
moves: [survey, persist]
alert: persist
variants:
  intruder: {}
  approved: {ticket: approved}
"""


def load(tmp_path, old="", new=""):
    assert old in OWN
    (path := tmp_path / "BEN-acme-01.yaml").write_text(OWN.replace(old, new))
    return Lab().loader.load(path)


def test_twins_of_a_users_own_file_share_their_task_and_a_repeat_is_a_new_draw(tmp_path):
    case = load(tmp_path)
    twins = [case.twin(name) for name in case.file.variants]
    assert [twin.incident.key.truth for twin in twins] == ["hostile", "harmless"]
    assert twins[0].task == twins[1].task
    assert case.for_trial(2, 0).incident.key.beginning != twins[0].incident.key.beginning


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("survey", "survay", ":7: unknown move 'survay'. Did you mean 'survey'"),
        ("survey", "add_rule", ":7: .*needs a session in the office suite"),
        ("alert: persist", "alert: dump", ":8: the alert is raised by one of the moves"),
        ("{ticket: approved}", "{ticket: forged}", ":2: an ATK scenario has a forged"),
        ("{ticket: approved}", "{owner: confirms}", ":9: approved: an owner's word counts only"),
        ("{ticket: approved}", "{sensor_gap: true}", ":11: .*after a hop or a visit"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, words):
    with pytest.raises(FileError, match=words):
        load(tmp_path, old, new)
