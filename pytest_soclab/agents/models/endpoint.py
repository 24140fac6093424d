"""Where a model is served and with which key, and words for its failures that hold no key."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from pytest_soclab.errors import SoclabError

RETRIES = 5
"""The SDKs do the waiting: as long as Retry-After says, else from 0.5 to 8 seconds."""

NO_KEY = "no-key"
"""The SDKs insist on a key, also for a server that wants none."""

Tokens = Annotated[int, Field(ge=0, lt=2**40)] | None

_LONGEST_ERROR = 500
_FULL_CONTEXT = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)
    url_variable: str
    key_variable: str

    @classmethod
    def from_environment(cls, prefix: str, *, default_url: str) -> "Endpoint":
        url_variable, key_variable = f"{prefix}_BASE_URL", f"{prefix}_API_KEY"
        url, key = (os.environ.get(name, "").strip() for name in (url_variable, key_variable))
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
        return cls(url or default_url, key, url_variable, key_variable)

    def ask(self, send: Callable[[], Any], failure: type[Exception], shape: type[M]) -> M:
        """Send a request through an SDK, and parse the raw response, which SDKs do not check."""
        try:
            response = send().http_response
        except failure as error:
            raise self._failed(error) from None
        try:
            return shape.model_validate_json(response.content)
        except ValidationError as error:
            first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise self._error(f"sent a broken response ({cause})", response.text)

    def _failed(self, error: Exception) -> SoclabError:
        response = getattr(error, "response", None)
        if response is None:
            what = f"did not answer. Check {self.url_variable} and the server"
            return self._error(what, str(error.__cause__ or error))
        status = response.status_code
        what = f"answered HTTP {status}"
        if status in (401, 403):
            what += f". Check {self.key_variable}"
        elif status == 404:
            what += f". Check the model's name and {self.url_variable}"
        elif status == 429:
            what += ". The rate limit or the quota did not lift"
        elif _FULL_CONTEXT.search(response.text):
            what += ". The context window is full"
        return self._error(what, response.text)

    def _error(self, what: str, detail: str) -> SoclabError:
        address = urlsplit(self.url)
        # Masked before it is cut, since nobody could recognise half a key afterwards.
        detail = detail.replace("\\/", "/")
        for secret in filter(None, (self.key, address.password)):
            detail = detail.replace(secret, "[credential]")
        detail = " ".join(detail.split())[:_LONGEST_ERROR] or "(nothing)"
        host = address.netloc.rpartition("@")[2]
        return SoclabError(f"the model's server at {host} {what}. Detail: {detail}")


def _is_http(url: str) -> bool:
    try:
        address = urlsplit(url)
        has_host = bool(address.hostname) and address.port != 0
    except ValueError:
        return False
    return has_host and address.scheme in ("http", "https") and url.isprintable()
