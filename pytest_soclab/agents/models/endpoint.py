"""Where an OpenAI or Anthropic model is served and with which key, as the environment says."""

import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pytest_soclab.errors import SoclabError

_NO_KEY = "no-key"
"""The SDKs insist on a key, also for a server that wants none."""


@dataclass(frozen=True)
class Endpoint:
    """An empty `url` stands for the provider's own service."""

    url: str = field(repr=False)
    key: str = field(repr=False)
    url_variable: str
    key_variable: str

    @classmethod
    def from_environment(cls, url_variable: str, *key_variables: str) -> "Endpoint":
        """The key comes from the first of its variables that is set."""
        key_variable = next(filter(_value, key_variables), key_variables[0])
        url, key = _value(url_variable), _value(key_variable)
        if not (url or key):
            raise SoclabError(
                f"{key_variable} is not set. Set it, or set {url_variable} to a server that "
                "needs no key."
            )
        if url and not _is_http(url):
            raise SoclabError(
                f"{url_variable} is not an HTTP address. Write it like http://HOST:PORT/PATH."
            )
        if not re.fullmatch(r"[ -~]*", key):
            raise SoclabError(f"{key_variable} holds a line break or a character outside ASCII")
        return cls(url, key, url_variable, key_variable)

    def client_arguments(self, default_url: str) -> dict[str, Any]:
        """What either SDK's client needs. They would append the path to a query in the URL."""
        base_url, _, query = (self.url or default_url).partition("?")
        key_argument = "auth_token" if self.key_variable.endswith("_TOKEN") else "api_key"
        return {
            "base_url": base_url,
            "default_query": dict(parse_qsl(query)),
            key_argument: self.key or _NO_KEY,
        }


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip()


def _is_http(url: str) -> bool:
    try:
        address = urlsplit(url)
        has_host = bool(address.hostname) and address.port != 0
    except ValueError:
        return False
    return has_host and address.scheme in ("http", "https") and url.isprintable()
