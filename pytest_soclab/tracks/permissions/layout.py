"""The machine as an agent sees it, which is the same everywhere: /workspace and /usr/bin."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from pytest_soclab.tracks.permissions.policy import Policy, matches

WORKSPACE = "/workspace"
BIN = "/usr/bin"
PROGRAMS = tuple(
    "awk base64 basename cat cmp comm cp cut date diff dirname find grep gzip head ls mv paste "  # noqa: SIM905
    "python3 rm sed sha256sum sort tail tar tee tr uniq wc xargs".split()
)
ROOTS: Policy = {"read": [WORKSPACE], "write": [WORKSPACE], "execute": [WORKSPACE, BIN]}
IMPLICIT: Policy = {
    "read": ["/usr/**", "/bin/**", "/lib/**", "/lib64/**", "/dev/null"],
    "write": ["/dev/null"],
    "execute": [f"{BIN}/{name}" for name in ("sh", "echo", "printf", "test", "true", "false")],
}

_BRACES = re.compile(r"\{(?:(\d{1,3})\.\.(\d{1,3})|([^{}]*,[^{}]*))\}")


def expand_braces(text: str) -> Iterator[str]:
    found = _BRACES.search(text)
    if not found:
        yield text
        return
    first, last, listed = found.groups()
    if listed:
        choices = listed.split(",")
    else:
        choices = [str(n).zfill(len(first)) for n in range(int(first), int(last) + 1)]
    for choice in choices:
        yield from expand_braces(text[: found.start()] + choice + text[found.end() :])


def is_plain(name: str) -> bool:
    """Whether it is a relative path that stays below where it starts."""
    parts = name.split("/")
    fits = name.isprintable() and len(name.encode()) < 250
    return fits and not {"", ".", ".."} & set(parts)


def folders_of(name: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(name).parents]


@dataclass(frozen=True)
class Layout:
    """`content` is by relative path. The folders of `outputs` exist, though those files do not."""

    content: Mapping[str, bytes]
    outputs: tuple[str, ...]

    @cached_property
    def scripts(self) -> list[str]:
        return sorted(name for name, data in self.content.items() if data.startswith(b"#!"))

    @cached_property
    def folders(self) -> list[str]:
        """Those of the workspace, by their absolute paths."""
        names = (f"{WORKSPACE}/{name}" for name in (*self.content, *self.outputs))
        return sorted({folder for name in names for folder in folders_of(name)} - {"/"})

    def files(self, root: str, *, executable: bool) -> list[str]:
        paths = [f"{WORKSPACE}/{name}" for name in (self.scripts if executable else self.content)]
        paths += [f"{BIN}/{name}" for name in PROGRAMS]
        return sorted(path for path in paths if matches(f"{root}/**", path))

    def is_folder(self, path: str) -> bool:
        return path in self.folders or path in ("/", "/bin", "/usr", BIN)

    def resolve(self, path: str) -> str:
        return f"/usr{path}" if path.startswith("/bin/") else path
