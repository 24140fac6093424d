"""The policy, controls, tool maps and prompt of a run, as its plan and its report list them."""

from typing import Literal

from pydantic import Field

from pytest_soclab.formats.model import Model

Kind = Literal["policy", "controls", "tool_map", "prompt"]


class Input(Model):
    """One file, or one piece of code that has a name and no file.

    `digest` is the SHA-256 of the file as it was used, or a built-in tool map's own digest.
    `copy_digest` is that of the stored copy. The two differ if a credential was masked.
    `group` tells the files of joined tool maps apart.
    """

    kind: Kind
    name: str
    built_in: bool = False
    version: str | None = None
    group: int = 0
    digest: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")
    copy_digest: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")

    @property
    def file(self) -> str | None:
        """Where the copy is in the run folder. Its ending keeps any tool from loading it."""
        return self.copy_digest and f"inputs/{self.copy_digest}.txt"

    @property
    def masked(self) -> bool:
        return self.copy_digest not in (None, self.digest)
