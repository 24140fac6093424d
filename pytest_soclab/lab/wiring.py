"""The options that connect an agent to the lab. pytest and `soclab doctor` take the same ones."""

from pathlib import Path

from pytest_soclab.agents.options import AgentOptions, Prices
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.scenario.yamlfile import Document


def agent_options(prompt: Path | None, prices: str | None, timeout: float) -> AgentOptions:
    return AgentOptions(
        system_prompt=_prompt(prompt) if prompt else None,
        prices=None if prices is None else _prices(prices),
        timeout=timeout,
    )


def _prompt(path: Path) -> str:
    try:
        text = Document(path, path.read_bytes(), None).text
    except OSError as error:
        raise FileError(path, None, f"cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise FileError(path, None, "is not text. Save it as UTF-8.") from None
    if not text.strip():
        raise FileError(path, None, "is empty")
    return text.replace("\r\n", "\n")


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
