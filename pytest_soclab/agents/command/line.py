"""The text after `command:`, split into arguments as a shell would, with nothing expanded."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from pytest_soclab.errors import SoclabError


@dataclass(frozen=True)
class CommandLine:
    program: Path
    arguments: tuple[str, ...]
    folder: Path

    @classmethod
    def parse(cls, text: str) -> "CommandLine":
        try:
            first, *arguments = shlex.split(text) or [""]
        except ValueError as error:
            raise SoclabError(f"cannot split the line after command: {error}") from None
        if (found := shutil.which(first)) is None:
            variable, equals, _ = first.partition("=")
            if equals and variable.isidentifier():
                raise SoclabError(
                    f"command: runs no shell, so it cannot set {variable}. Export it beforehand."
                )
            where = "an executable file" if os.sep in first else "a program on PATH"
            raise SoclabError(f"command: {first!r} is not {where}")
        return cls(Path(found).absolute(), tuple(arguments), Path.cwd())

    @property
    def label(self) -> str:
        """A name for reports. It has only the arguments that are files: others could be keys."""
        files = [word for word in self.arguments if os.access(self.folder / word, os.F_OK)]
        return " ".join(filter(None, [self.program.name, *(Path(word).name for word in files)]))

    def filled(self, *, prompt: str, mcp_config: Path) -> list[str]:
        values = {"{prompt}": prompt, "{mcp_config}": str(mcp_config)}
        return [str(self.program), *(values.get(word, word) for word in self.arguments)]
