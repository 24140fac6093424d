"""The conditions that the lab reports to its user without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class SoclabError(Exception):
    """Bad input or a broken set-up. The message names the place and the cause."""


class FileError(SoclabError):
    """A file that cannot be used."""

    def __init__(self, path: object, line: int | None, cause: str) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}")


class PolicyError(SoclabError):
    """The policy gave no usable decision."""


class UnknownName(SoclabError):
    """A name that is not among the known ones."""

    def __init__(self, what: str, name: object, known: Iterable[str]) -> None:
        super().__init__(unknown(what, name, known))
        self.name = name


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest what may have been meant."""
    choices = sorted(known)
    message = f"unknown {what} {name!r}."
    if close := get_close_matches(str(name), choices, n=1):
        return f"{message} Did you mean {close[0]!r}?"
    if not choices:
        return f"{message} There are none to choose from."
    more = ", ..." if len(choices) > 20 else ""
    return f"{message} Choose from: {', '.join(choices[:20])}{more}"


class MissingExtra(SoclabError):
    """A heavy dependency that only some users need, and that this one has not installed."""

    def __init__(self, what: str, extra: str) -> None:
        super().__init__(
            f'{what} needs the extra "{extra}". Install it: pip install "pytest-soclab[{extra}]" '
            f'(in a clone: pip install ".[{extra}]")'
        )
