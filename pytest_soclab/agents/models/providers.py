"""From the name of a model to a way to reach it. Whatever is missing is an error here."""

import os
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial

from anyio.from_thread import start_blocking_portal
from pydantic_ai.models import Model, infer_model, known_model_names
from pydantic_ai.providers import infer_provider_class

from pytest_soclab.agents.models import EXTRAS
from pytest_soclab.agents.models.endpoint import Endpoint
from pytest_soclab.agents.models.service import Service
from pytest_soclab.agents.models.settings import check_settings
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.errors import MissingExtra, SoclabError, UnknownName
from pytest_soclab.record.credentials import scrubbed_error

_Connect = Callable[[], AbstractAsyncContextManager[Model]]

_OPENAI = ("openai", "openai-chat", "openai-responses")
_ON_CHAT_COMPLETIONS = ("litellm", "vllm")
"""Providers that pass on what any server says, and so need the same leniency as a base URL."""


def service_for(spec: str, options: AgentOptions) -> Service:
    """`spec` is `model:PROVIDER:NAME`, `openai:NAME` or `anthropic:NAME`."""
    named = spec.removeprefix("model:")
    provider, _, name = (word.strip() for word in named.partition(":"))
    if not (provider and name):
        raise SoclabError(f"write model:PROVIDER:NAME, like model:ollama:qwen3, not {spec!r}")
    is_short = named == spec
    try:
        connect, endpoint = _way_to(provider, name, options, is_short=is_short)
        _find_cloud_credentials(provider)
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(connect()) as made,
        ):
            model: Model = made
    except SoclabError:
        raise
    except ImportError as error:
        if provider in EXTRAS:
            raise MissingExtra(f"the agent {spec}", EXTRAS[provider]) from None
        raise SoclabError(f"the SDK of the provider {provider!r} is missing. {error}") from None
    except Exception as error:  # Each SDK has its own types for a missing key, region or project.
        cause = str(error).partition(" To try Pydantic AI")[0]
        raise SoclabError(f"cannot set up {spec}: {scrubbed_error(cause)}") from None
    check_settings(model, options.model_options)
    label = f"{'' if is_short else 'model:'}{provider}:{name}"
    return Service(label, name, connect, model.base_url or "", endpoint)


def _way_to(
    provider: str, name: str, options: AgentOptions, *, is_short: bool
) -> tuple[_Connect, Endpoint | None]:
    if provider in _OPENAI:
        from pytest_soclab.agents.models import openai

        endpoint = Endpoint.from_environment("OPENAI_BASE_URL", "OPENAI_API_KEY")
        chat = bool(endpoint.url) if is_short else provider == "openai-chat"
        return partial(openai.connect, endpoint, name, options.timeout, chat=chat), endpoint
    if provider == "anthropic":
        from pytest_soclab.agents.models import anthropic

        keys = "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"
        endpoint = Endpoint.from_environment("ANTHROPIC_BASE_URL", *keys)
        return partial(anthropic.connect, endpoint, name, options), endpoint
    try:
        provider_class = infer_provider_class(provider)
    except ValueError:
        known = {model.partition(":")[0] for model in known_model_names() if ":" in model}
        raise UnknownName("provider", provider, {*known, *EXTRAS}) from None
    if provider in _ON_CHAT_COMPLETIONS:
        from pytest_soclab.agents.models.openai import CompatibleChat

        return lambda: CompatibleChat(name, provider=provider_class()), None
    return partial(infer_model, f"{provider}:{name}"), None


def _find_cloud_credentials(provider: str) -> None:
    """These two SDKs would miss their credentials only at the first request."""
    if provider == "bedrock":
        import boto3

        session = boto3.Session()
        if not session.region_name:
            raise SoclabError("AWS has no region. Set AWS_DEFAULT_REGION.")
        if not (os.environ.get("AWS_BEARER_TOKEN_BEDROCK") or session.get_credentials()):
            raise SoclabError(
                "AWS has no credentials. Set AWS_BEARER_TOKEN_BEDROCK, AWS_PROFILE, or "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
            )
    has_google_key = os.environ.get("GOOGLE_API_KEY") or os.environ.get("GEMINI_API_KEY")
    if provider == "google-cloud" and not has_google_key:
        import google.auth

        google.auth.default()
