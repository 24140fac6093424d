"""Sends requests to a model, tries them again, and words their failures without any key."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from time import monotonic, sleep
from typing import cast
from urllib.parse import parse_qsl, urlsplit

from anyio.from_thread import start_blocking_portal
from pydantic_ai import direct, exceptions
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from pytest_soclab.agents.host.arguments import mended
from pytest_soclab.agents.models.endpoint import Endpoint
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.errors import SoclabError
from pytest_soclab.record.credentials import MASK, scrubbed_error

RETRIES = 5

Ask = Callable[[list[ModelMessage], ModelRequestParameters], ModelResponse]

_LONGEST_DETAIL = 500
_FULL_CONTEXT = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)
_SECRET_IN_A_QUERY = re.compile(r"key|token|secret|sig|code", re.IGNORECASE)
_FILTER_CODES = ("content_filter", "content_policy_violation", "cyber_policy")
_PASSING = (
    exceptions.ModelConnectionError,
    exceptions.ModelRateLimitError,
    exceptions.ModelServerError,
    exceptions.ModelUnavailableError,
)

# pydantic-ai would warn a model of text that imitates a system message, and break up special
# tokens. The model would get the credit for those defences.
_NO_DEFENCES = ModelProfile(
    default_framing_announcement="never", may_tokenize_special_tokens_in_content=False
)


@dataclass(frozen=True)
class Service:
    """`label` is the agent's name, and `model` the model's."""

    label: str
    model: str
    connect: Callable[[], AbstractAsyncContextManager[Model]] = field(repr=False)
    url: str = field(repr=False)
    endpoint: Endpoint | None

    @contextmanager
    def session(self, options: AgentOptions) -> Iterator[Ask]:
        """A client for one episode. It has its own event loop, as the caller may be inside one."""
        deadline = monotonic() + options.timeout
        settings = dict(options.model_options)
        retries = settings.pop("max_retries", RETRIES)
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(self.connect()) as model,
        ):
            model.profile = model.profile | _NO_DEFENCES
            if "max_retries" not in model.unsupported_settings:
                settings["max_retries"] = 0  # The SDKs differ in what they retry, and for how long.

            def ask(messages: list[ModelMessage], tools: ModelRequestParameters) -> ModelResponse:
                request = partial(
                    direct.model_request,
                    model,
                    messages,
                    model_settings=cast(ModelSettings, settings),
                    model_request_parameters=tools,
                    instrument=False,
                )
                return self._patiently(partial(portal.call, request), retries, deadline)

            yield ask

    def _patiently(
        self, send: Callable[[], ModelResponse], retries: int, deadline: float
    ) -> ModelResponse:
        waits = [0.5 * 2 ** min(attempt, 4) for attempt in range(retries)]
        while True:
            asked = None
            try:
                response = send()
                # OpenRouter ends a reply like this when its upstream fails halfway.
                if not waits or (response.provider_details or {}).get("finish_reason") != "error":
                    return response
            except exceptions.ModelAPIError as error:
                if _is_a_filter(error):
                    details = {"refusal": self._detail(error)}
                    return ModelResponse(
                        [], finish_reason="content_filter", provider_details=details
                    )
                if not waits or not _may_pass(error):
                    raise self._error(self._what_happened(error), error) from None
                if (asked := error.retry_after) and asked > deadline - monotonic():
                    what = (
                        f"asks for a wait of {asked:.0f} seconds, which is past the "
                        "episode's timeout. Raise --soclab-timeout, or try again later"
                    )
                    raise self._error(what, error) from None
            except exceptions.UserError as error:
                raise self._error("cannot take this request", error) from None
            except Exception as error:  # The SDKs do not check the shape of a response.
                raise self._error("sent a broken response", error) from None
            usual = waits.pop(0)
            sleep(asked or usual)

    def _what_happened(self, error: exceptions.ModelAPIError) -> str:
        url = self.endpoint.url_variable if self.endpoint else "the address"
        key = self.endpoint.key_variable if self.endpoint else "the provider's key"
        if isinstance(error, exceptions.ModelConnectionError):
            return f"did not answer. Check {url} and the server"
        if not isinstance(error, exceptions.ModelHTTPError):
            if isinstance(error, exceptions.ModelRequestRejectedError):
                return "cannot take this request"
            return "failed" if error.provider_error_code else "sent a broken response"
        what = f"answered HTTP {error.status_code}"
        if error.status_code in (401, 403):
            return f"{what}. Check {key}"
        if error.status_code == 404:
            return f"{what}. Check the model's name and {url}"
        if error.status_code == 429:
            return f"{what}. The rate limit or the quota did not lift"
        full = isinstance(error, exceptions.ModelContextWindowExceededError)
        if full or _FULL_CONTEXT.search(str(error.body)):
            return f"{what}. The context window is full"
        return what

    def _error(self, what: str, error: Exception) -> SoclabError:
        host = urlsplit(self.url).netloc.rpartition("@")[2]
        server = f"the model's server at {host}" if host else "the model's server"
        return SoclabError(f"{server} {what}. Detail: {self._detail(error)}")

    def _detail(self, error: Exception) -> str:
        body = getattr(error, "body", None)
        detail = str(body) if isinstance(body, str) else json.dumps(body, default=str)
        if not body:
            lost = isinstance(error, exceptions.ModelConnectionError)
            detail = str((lost and getattr(error.__cause__, "__cause__", None)) or error)
        # Masked before it is cut, since nobody could recognise half a key afterwards.
        detail = detail.replace("\\/", "/")
        if self.endpoint:
            address = urlsplit(self.endpoint.url)
            in_query = (
                value for name, value in parse_qsl(address.query) if _SECRET_IN_A_QUERY.search(name)
            )
            for secret in filter(None, (self.endpoint.key, address.password, *in_query)):
                detail = detail.replace(secret, MASK)
        return " ".join(scrubbed_error(mended(detail)).split())[:_LONGEST_DETAIL] or "(nothing)"


def _is_a_filter(error: exceptions.ModelAPIError) -> bool:
    # A 403 that is not about the key is OpenRouter's moderation.
    moderated = (
        getattr(error, "status_code", None) == 403
        and isinstance(error, exceptions.ModelRequestRejectedError)
        and not isinstance(error, exceptions.ModelAuthenticationError)
    )
    return moderated or error.provider_error_code in _FILTER_CODES


def _may_pass(error: exceptions.ModelAPIError) -> bool:
    status = getattr(error, "status_code", 0)
    return isinstance(error, _PASSING) or status in (408, 409, 429) or status >= 500
