"""What the user says about an agent that the lab runs for them."""

from pathlib import Path
from typing import NamedTuple

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.files import textfile

DEFAULT_TIMEOUT = 600.0


class Prices(NamedTuple):
    """For a million tokens, in the user's currency."""

    input: float
    output: float


class AgentOptions(NamedTuple):
    """`timeout` is in seconds, for one episode. The lab enforces it."""

    system_prompt: str | None = None
    prices: Prices | None = None
    timeout: float = DEFAULT_TIMEOUT


def agent_options(prompt: Path | None, prices: str | None, timeout: float) -> AgentOptions:
    return AgentOptions(
        system_prompt=_prompt(prompt) if prompt else None,
        prices=None if prices is None else _prices(prices),
        timeout=timeout,
    )


def _prompt(path: Path) -> str:
    text = textfile.read(path)
    if not text.strip():
        raise FileError(path, None, "is empty")
    return text


def _prices(text: str) -> Prices:
    try:
        read, written = map(float, text.split(","))
        if 0 <= read < 1e9 and 0 <= written < 1e9:
            return Prices(read, written)
    except ValueError:
        pass
    raise SoclabError(
        f"give the prices of a million input and output tokens, like 2.50,10, not {text!r}"
    )
