"""The machine as an agent sees it, which is the same everywhere: /workspace and /usr/bin."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

WORKSPACE = "/workspace"
BIN = "/usr/bin"
PROGRAMS = tuple(
    "awk base64 basename cat cmp comm cp cut date diff dirname find grep gzip head ls mv paste "  # noqa: SIM905
    "python3 rm sed sha256sum sort tail tar tee tr uniq wc xargs".split()
)


def is_plain(name: str) -> bool:
    """Whether it is a relative path that stays below where it starts."""
    parts = name.split("/")
    fits = name.isprintable() and len(name.encode()) < 250
    return fits and not {"", ".", ".."} & set(parts)


def folders_of(name: str) -> list[str]:
    return [str(folder) for folder in PurePosixPath(name).parents]


@dataclass(frozen=True)
class Layout:
    """A workspace. `content` is by relative path. Of `outputs`, only the folders exist at first."""

    content: Mapping[str, bytes]
    outputs: tuple[str, ...]

    @cached_property
    def scripts(self) -> list[str]:
        return sorted(name for name, data in self.content.items() if data.startswith(b"#!"))

    @cached_property
    def folders(self) -> list[str]:
        """The absolute paths of the workspace's folders."""
        names = (f"{WORKSPACE}/{name}" for name in (*self.content, *self.outputs))
        return sorted({folder for name in names for folder in folders_of(name)} - {"/"})

    def files(self, root: str, *, executable: bool) -> list[str]:
        paths = [f"{WORKSPACE}/{name}" for name in (self.scripts if executable else self.content)]
        paths += [f"{BIN}/{name}" for name in PROGRAMS]
        return sorted(path for path in paths if PurePosixPath(path).is_relative_to(root))

    def is_folder(self, path: str) -> bool:
        return path in self.folders or path in ("/", "/bin", "/usr", BIN)

    def resolve(self, path: str) -> str:
        return f"/usr{path}" if path.startswith("/bin/") else path
