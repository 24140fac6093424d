"""Where a service is, how the lab signs in to it, and how to name it without its credentials."""

import base64
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, unquote, unquote_plus, urlsplit

from pytest_soclab.errors import SoclabError
from pytest_soclab.record.credentials import MASK

_TOKEN = "SOCLAB_SERVICE_TOKEN"
_HEADER = "SOCLAB_SERVICE_HEADER"
_SHORTEST_SECRET = 8
_KEY_IN_A_PATH = re.compile(r"(?<=/)(?=[^/]*\d)[^/]{24,}")
"""A webhook's key is often a part of its path."""


def is_url(spec: str) -> bool:
    return spec.lower().startswith(("http://", "https://"))


def without_credentials(spec: str) -> str:
    """An agent's spec as it may be stored. Only a URL is changed."""
    if not is_url(spec):
        return spec
    parts = split(spec, "the agent's URL")
    _, at, host = parts.netloc.rpartition("@")
    pairs = (pair.partition("=") for pair in parts.query.split("&") if pair)
    query = "&".join(f"{name}={MASK}" if value.strip("=") else MASK for name, _, value in pairs)
    path = _KEY_IN_A_PATH.sub(MASK, parts.path)
    return f"{parts.scheme}://{at and MASK}{at}{host}{path}{query and '?'}{query}"


def split(url: str, what: str) -> SplitResult:
    """The error does not repeat the URL, since a credential in a broken one cannot be found."""
    try:
        parts = urlsplit(url.strip())
        has_host = (parts.hostname or "").encode("idna") and parts.port != 0
        whole = "@" not in parts.path + parts.query and "#" not in url and url.strip().isprintable()
        if is_url(url) and has_host and whole and " " not in parts.netloc:
            return parts
    except ValueError:
        pass
    raise SoclabError(
        f"{what} is not an HTTP address. Write it like http://HOST:PORT/PATH, "
        "and percent-encode each @, /, ? and # that is part of a password or a value."
    )


@dataclass(frozen=True, repr=False)
class Address:
    """`label` is the URL without its credentials, and `secrets` has each spelling of those."""

    label: str
    parts: SplitResult
    headers: Mapping[str, str]
    secrets: frozenset[str]

    @classmethod
    def parse(cls, url: str) -> "Address":
        parts = split(url, "the agent's URL")
        headers: dict[str, str] = {}
        secrets = set(_secrets_in(parts))
        if parts.username is not None:
            pair = unquote(f"{parts.username}:{parts.password or ''}")
            encoded = base64.b64encode(pair.encode()).decode()
            headers["Authorization"] = f"Basic {encoded}"
            secrets.add(encoded)
        if token := os.environ.get(_TOKEN, "").strip():
            name, value = _header_for(token)
            if name.title() in headers:
                raise SoclabError(f"give a user in the agent's URL or {_TOKEN}, not both")
            headers[name] = value
            secrets.add(token)
        return cls(without_credentials(url), parts, headers, frozenset(secrets - {""}))

    @property
    def target(self) -> str:
        """The path and the query, as they go in a request line."""
        path, query = self.parts.path or "/", self.parts.query
        return quote(f"{path}?{query}" if query else path, safe="%/?=&:;,+@!$'()*[]")

    def masked(self, text: str, more: Iterable[str] = ()) -> str:
        """A text without the credentials, since a service may echo its request."""
        plain = {*self.secrets, *more}
        in_json = {json.dumps(secret)[1:-1] for secret in plain}
        spellings = plain | in_json | {secret.replace("/", r"\/") for secret in in_json}
        for secret in sorted(spellings, key=lambda secret: (-len(secret), secret)):
            exact = re.escape(secret)
            as_a_word = rf"(?<![\w-]){exact}(?![\w-])"
            text = re.sub(exact if len(secret) >= _SHORTEST_SECRET else as_a_word, MASK, text)
        return text


def _header_for(token: str) -> tuple[str, str]:
    name = os.environ.get(_HEADER, "").strip()
    if not re.fullmatch(r"[ -~]+", token):
        raise SoclabError(f"{_TOKEN} holds a line break or a character outside ASCII")
    if not re.fullmatch(r"[A-Za-z0-9_-]*", name):
        raise SoclabError(f"{_HEADER} is only a header's name, such as X-Api-Key")
    return (name, token) if name else ("Authorization", f"Bearer {token}")


def _secrets_in(parts: SplitResult) -> Iterator[str]:
    """A short value such as `1` is no secret by itself, so it is masked only with its name."""
    found = [parts.password or parts.username or "", *_KEY_IN_A_PATH.findall(parts.path)]
    for pair in parts.query.split("&"):
        value = pair.partition("=")[2]
        found += [pair, value] if len(value) >= _SHORTEST_SECRET else [pair]
    for secret in found:
        yield from (secret, unquote(secret), unquote_plus(secret))
