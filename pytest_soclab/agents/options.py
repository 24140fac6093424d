"""What the user says about an agent that the lab runs for them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from pydantic_core import from_json

from pytest_soclab.agents.mcp.standing import Standing
from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.files import textfile

DEFAULT_TIMEOUT = 600.0

_SECRET_NAMES = ("headers", "api_key", "api-key", "apikey", "authorization", "password", "secret")


class Prices(NamedTuple):
    """For a million tokens, in the user's currency."""

    input: float
    output: float


class AgentOptions(NamedTuple):
    """`timeout` is in seconds, for one episode. The lab enforces it."""

    system_prompt: str | None = None
    prices: Prices | None = None
    timeout: float = DEFAULT_TIMEOUT
    model_options: Mapping[str, Any] = MappingProxyType({})
    standing: Standing | None = None


def agent_options(
    prompt: Path | None,
    prices: str | None,
    timeout: float,
    model_options: Sequence[str] | None = None,
) -> AgentOptions:
    return AgentOptions(
        system_prompt=_prompt(prompt) if prompt else None,
        prices=None if prices is None else _prices(prices),
        timeout=timeout,
        model_options=dict(map(_model_option, model_options or ())),
    )


def _prompt(path: Path) -> str:
    text = textfile.read(path)
    if not text.strip():
        raise FileError(path, None, "is empty")
    return text


def _model_option(text: str) -> tuple[str, Any]:
    key, equals, written = (part.strip() for part in text.partition("="))
    if not (key and equals and written):
        raise SoclabError(f"write a model option as KEY=VALUE, like max_tokens=4096, not {text!r}")
    try:
        value = from_json(written.encode(errors="replace"), allow_inf_nan=False)
    except ValueError as error:
        if written.startswith(("{", "[")):
            raise SoclabError(f"the model option {key} is not JSON: {error}") from None
        value = written
    if _names_a_secret({key: value}):
        raise SoclabError(
            f"the model option {key} cannot hold headers or a key, because options are printed "
            "and stored with the run. Give those in the provider's environment variables."
        )
    return key, value


def _names_a_secret(value: Any) -> bool:
    if isinstance(value, dict):
        is_named = any(key.lower().endswith(_SECRET_NAMES) for key in value)
        return is_named or _names_a_secret(list(value.values()))
    return isinstance(value, list) and any(map(_names_a_secret, value))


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
