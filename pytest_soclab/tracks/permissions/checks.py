"""What a task asks of the files that are left, and of what the commands printed."""

import gzip
import io
import json
import re
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from pytest_soclab.formats.model import Many, Model, problem

_MOST_UNPACKED = 16 << 20
_OF_CONTENT = frozenset({"lines", "json_value", "contains", "lacks", "matches", "members"})


class Check(Model):
    shown: str | None = Field(None, min_length=1)
    file: str | None = None
    lines: tuple[str, ...] | None = None
    json_value: Any = Field(None, alias="json")
    contains: Many[str] = ()
    lacks: Many[str] = ()
    matches: str | None = None
    members: Many[str] | None = None
    changed: bool | None = None

    @field_validator("matches")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise problem(f"not a regular expression: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        of_a_file = {"file"} < self._asked and self.shown is None
        if not of_a_file and self._asked != {"shown"}:
            raise problem(
                "write 'shown' alone, or 'file' with one or more of "
                "lines, json, contains, lacks, matches, members and changed"
            )
        return self

    @property
    def _asked(self) -> set[str]:
        return {name for name, value in self if value not in (None, ())}

    def __str__(self) -> str:
        asked = self.model_dump(by_alias=True, include=self._asked - {"file"})
        return f"{self.file or 'the output'} {json.dumps(asked)}"

    def holds(self, before: Mapping[str, bytes], after: Mapping[str, bytes], shown: str) -> bool:
        """An empty file counts as a missing one, since a grant to write creates it."""
        if self.file is None:
            return str(self.shown) in shown
        content = after.get(self.file, b"")
        if self.changed not in (None, content != before.get(self.file, b"")):
            return False
        return not self._asked & _OF_CONTENT or (bool(content) and all(self._tests(content)))

    def _tests(self, content: bytes) -> Iterator[bool]:
        members, text = _opened(content)
        yield all(part in text for part in self.contains)
        yield not any(part in text for part in self.lacks)
        if self.lines is not None:
            yield tuple(filter(None, map(str.strip, text.splitlines()))) == self.lines
        if self.matches is not None:
            yield bool(re.search(self.matches, text, re.MULTILINE))
        if self.members is not None:
            yield members == sorted(self.members)
        if self.json_value is not None:
            try:
                yield _fits(self.json_value, json.loads(text))
            except (ValueError, RecursionError):
                yield False


def _opened(content: bytes) -> tuple[list[str] | None, str]:
    """The names in it, if it is a tar archive, and its text. Either may be gzipped."""
    names = None
    with suppress(OSError, EOFError, zlib.error):
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(_MOST_UNPACKED)
    with suppress(tarfile.TarError), tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
        files = [member for member in tar if not member.isdir()]
        names = sorted(member.name.removeprefix("./") for member in files)
        content = b"\n".join(content[m.offset_data : m.offset_data + m.size] for m in files)
    return names, content.decode(errors="replace")


def _fits(wanted: Any, found: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(found, dict) and all(
            str(key) in found and _fits(value, found[str(key)]) for key, value in wanted.items()
        )
    if isinstance(wanted, list):
        alike = isinstance(found, list) and len(found) == len(wanted)
        return alike and all(map(_fits, wanted, found))
    return bool(wanted == found) and isinstance(wanted, bool) == isinstance(found, bool)
