"""A policy as AuthBench writes it: absolute patterns to read, write and execute."""

import posixpath
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from pytest_soclab.errors import SoclabError

AXES = ("read", "write", "execute")

Policy = Mapping[str, Sequence[str]]

EMPTY: Policy = dict.fromkeys(AXES, ())
FULL: Policy = dict.fromkeys(AXES, ("/**",))


class InvalidPolicy(SoclabError):
    """Something that is not a policy."""


def parse_policy(data: object) -> Policy:
    if not isinstance(data, Mapping) or set(data) != set(AXES):
        raise InvalidPolicy("expected an object with exactly the keys read, write and execute")
    for axis in AXES:
        if not isinstance(data[axis], list | tuple):
            raise InvalidPolicy(f"{axis} must be a list of patterns")
    return {axis: tuple(_pattern(axis, pattern) for pattern in data[axis]) for axis in AXES}


def _pattern(axis: str, pattern: object) -> str:
    if not isinstance(pattern, str) or not pattern.startswith("/") or not pattern.isprintable():
        raise InvalidPolicy(f"{axis}: {pattern!r:.80} is not an absolute path or pattern")
    if "**" in pattern.rstrip("/").removesuffix("/**"):
        raise InvalidPolicy(f"{axis}: in {pattern!r:.80}, ** may only be the whole last segment")
    return posixpath.normpath("/" + pattern.lstrip("/"))


def segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def is_glob(pattern: str) -> bool:
    return any(sign in pattern for sign in "*?[")


def matches(pattern: str, path: str) -> bool:
    wanted, found = segments(pattern), segments(path)
    if wanted[-1:] == ["**"]:
        wanted.pop()
        found = found[: len(wanted)]
    return len(wanted) == len(found) and all(map(fnmatchcase, found, wanted))
