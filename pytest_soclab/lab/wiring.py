"""The options that connect an agent to the lab. pytest and `soclab doctor` take the same ones."""

from pathlib import Path

from pytest_soclab.agents.options import AgentOptions, Prices
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.scenario import textfile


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
