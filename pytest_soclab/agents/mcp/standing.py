"""An MCP address and token that stay the same, for a client that is configured once."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.errors import SoclabError

LOOPBACK = "127.0.0.1"

_SHORTEST_TOKEN = 32
_FEWEST_CHARACTERS = 8
_LISTEN = re.compile(r"(?:(?:\[(?P<v6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]+)):)?(?P<port>[0-9]{1,5})")


@dataclass(frozen=True)
class Standing:
    """`tools` is what a client gets that lists the tools while no episode is running."""

    host: str
    port: int
    token: str = field(repr=False)
    tools: Sequence[ToolSpec] = field(repr=False)

    @classmethod
    def parse(
        cls,
        listen: str,
        tools: Sequence[ToolSpec],
        option: str = "--soclab-mcp-listen",
        variable: str = "SOCLAB_MCP_TOKEN",
    ) -> "Standing":
        """From the text of the option, and the token in the environment's variable."""
        match = _LISTEN.fullmatch(listen.strip())
        if not match or not 0 < int(match["port"]) < 2**16:
            raise SoclabError(
                f"{option} takes PORT or HOST:PORT, with a port from 1 to 65535, not {listen!r}"
            )
        host = match["v6"] or match["host"] or LOOPBACK
        return cls(host, int(match["port"]), _token(option, variable), tools)


def _token(option: str, variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not token:
        fault = "is not set"
    elif not re.fullmatch(r"[!-~]+", token):
        fault = "holds a space or a character outside ASCII"
    elif len(token) < _SHORTEST_TOKEN or len(set(token)) < _FEWEST_CHARACTERS:
        fault = (
            f"is too weak: it takes {_SHORTEST_TOKEN} characters or more, "
            f"with at least {_FEWEST_CHARACTERS} different ones"
        )
    else:
        return token
    raise SoclabError(
        f"{option} needs a token in {variable}, which {fault}. Make one with: openssl rand -hex 32"
    )
