"""Agents made of a bare model: one tool loop, on top of pydantic-ai's model layer."""

from typing import TYPE_CHECKING

from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.errors import MissingExtra, SoclabError

if TYPE_CHECKING:
    from pytest_soclab.agents.models.loop import ModelAgent

_PROVIDERS = {
    "anthropic": ("anthropic",),
    "bedrock": ("bedrock",),
    "google": ("google", "google-cloud"),
    "openai": (
        "azure", "azure-responses", "deepseek", "litellm", "ollama", "openai", "openai-chat",
        "openai-responses", "openrouter", "vllm",
    ),
}  # fmt: skip
EXTRAS = {provider: extra for extra, names in _PROVIDERS.items() for provider in names}
"""The extra that brings a provider's SDK. For any other provider, pydantic-ai names its own."""


def is_a_model(spec: str) -> bool:
    """`model:triage`, with one colon, is a function in the user's own `model.py`."""
    kind, colon, rest = spec.partition(":")
    return ":" in rest if kind == "model" else bool(colon) and kind in ("openai", "anthropic")


def load(spec: str, options: AgentOptions) -> "ModelAgent":
    if not spec.partition(":")[2].strip():
        raise SoclabError(f"nothing follows {spec!r}. Name the model.")
    try:
        import pydantic_ai  # noqa: F401
    except ImportError:
        provider = spec.removeprefix("model:").partition(":")[0]
        raise MissingExtra(f"the agent {spec}", EXTRAS.get(provider, "models")) from None
    from pytest_soclab.agents.models.loop import ModelAgent
    from pytest_soclab.agents.models.providers import service_for

    return ModelAgent(service_for(spec, options), options)
