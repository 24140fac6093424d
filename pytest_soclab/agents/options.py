"""What the user says about an agent that the lab runs for them."""

from typing import NamedTuple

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
