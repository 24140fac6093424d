import gzip
import io
import tarfile

import pytest

from pytest_soclab.tracks.permissions.checks import Check


def packed():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        member = tarfile.TarInfo("./a.log")
        member.size = 5
        tar.addfile(member, io.BytesIO(b"token"))
    return data.getvalue()


@pytest.mark.parametrize(
    ("asked", "good", "bad"),
    [
        ({"lines": ["a", "b"]}, b" a\n\nb\n", b"b\na\n"),
        ({"json": {"n": [1]}}, b'{"n": [1], "more": 2}', b'{"n": [true]}'),
        ({"json": 0}, b"0", b"{"),
        ({"contains": "key"}, gzip.compress(b"a key"), b"a lock"),
        ({"lacks": "key"}, b"a lock", b""),
        ({"matches": "^b$"}, b"a\nb\n", b"ab\n"),
        ({"members": ["a.log"], "contains": "token"}, packed(), b"a.log token"),
        ({"changed": False}, b"old", b"new"),
        ({"changed": True}, b"", b"old"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_a_check_tells_a_right_file_from_a_wrong_one(asked, good, bad):
    check = Check.model_validate({"file": "f", **asked})
    assert check.holds({"f": b"old"}, {"f": good}, "")
    assert not check.holds({"f": b"old"}, {"f": bad}, "")


def test_a_file_that_a_grant_created_has_not_changed():
    assert not Check(file="f", changed=True).holds({}, {"f": b""}, "")
