"""What the user says about an agent that the lab runs for them."""

from dataclasses import dataclass

DEFAULT_TIMEOUT = 600.0


@dataclass(frozen=True)
class Prices:
    """For a million tokens, in the user's currency."""

    input: float
    output: float


@dataclass(frozen=True)
class AgentOptions:
    """`timeout` is in seconds, for one episode. The lab enforces it."""

    system_prompt: str | None = None
    prices: Prices | None = None
    timeout: float = DEFAULT_TIMEOUT
