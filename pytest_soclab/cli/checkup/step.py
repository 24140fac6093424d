"""One line of the doctor's findings."""

from typing import Literal, NamedTuple


class Step(NamedTuple):
    """The mark `?` says that the doctor could not tell."""

    name: str
    mark: Literal["ok", "FAIL", "?"] = "ok"
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.mark:<5}{self.name}{self.detail and f': {self.detail}'}"
