"""Agents made of a bare model: one tool loop, on top of pydantic-ai's model layer."""

from typing import TYPE_CHECKING

from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.errors import MissingExtra, SoclabError

if TYPE_CHECKING:
    from pytest_soclab.agents.models.loop import ModelAgent

_EXTRAS = {"model": "models", "openai": "openai", "anthropic": "anthropic"}
"""Each prefix of `--soclab-agent` that names a model, with the extra that it needs."""


def is_a_model(spec: str) -> bool:
    """`model:triage`, with one colon, is a function in the user's own `model.py`."""
    kind, colon, rest = spec.partition(":")
    return ":" in rest if kind == "model" else bool(colon) and kind in _EXTRAS


def load(spec: str, options: AgentOptions) -> "ModelAgent":
    kind, _, rest = spec.partition(":")
    if not rest.strip():
        raise SoclabError(f"nothing follows {spec!r}. Name the model.")
    try:
        import pydantic_ai  # noqa: F401
    except ImportError:
        raise MissingExtra(f"the agent {spec}", _EXTRAS[kind]) from None
    from pytest_soclab.agents.models.loop import ModelAgent
    from pytest_soclab.agents.models.providers import service_for

    return ModelAgent(service_for(spec, options), options)
