import os
import posixpath
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.tracks.permissions.policy import segments

_MOST_LINKS = 40


@dataclass(frozen=True)
class Disk:
    """A real folder that is treated as `/`. Symlinks are resolved inside it."""

    root: Path

    def _at(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def resolve(self, path: str) -> str:
        done, ahead, links = "/", segments(path), 0
        while ahead:
            step = posixpath.normpath(posixpath.join(done, ahead.pop(0)))
            try:
                target = str(self._at(step).readlink())
            except OSError:
                done = step
                continue
            links += 1
            if links > _MOST_LINKS:
                return step
            done = "/" if target.startswith("/") else done
            ahead[:0] = segments(target)
        return done

    def _mode(self, path: str) -> int:
        try:
            return self._at(self.resolve(path)).lstat().st_mode
        except OSError:
            return 0

    def is_folder(self, path: str) -> bool:
        return stat.S_ISDIR(self._mode(path))

    def files(self, root: str, *, executable: bool) -> Iterator[str]:
        paths = [root]
        if self.is_folder(root):
            top = self._at(self.resolve(root))
            paths = [
                posixpath.join(root, Path(folder, name).relative_to(top).as_posix())
                for folder, folders, names in os.walk(top)
                for name in (*folders, *names)
            ]
        for path in paths:
            mode = self._mode(path)
            if stat.S_ISREG(mode) and (mode & 0o111 or not executable):
                yield path
