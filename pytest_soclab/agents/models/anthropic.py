"""The Messages API, on Anthropic's service or any compatible server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from anthropic import AsyncAnthropic
from anthropic.types.beta import BetaMessage, BetaUsage
from pydantic_ai.exceptions import ModelInvalidResponseError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
from pydantic_ai.providers.anthropic import AnthropicProvider

from pytest_soclab.agents.models.endpoint import Endpoint
from pytest_soclab.agents.options import AgentOptions

_CACHED = AnthropicModelSettings(anthropic_cache_instructions=True, anthropic_cache_messages=True)
_NOT_STREAMED = AnthropicModelSettings(max_tokens=16_384)


@asynccontextmanager
async def connect(endpoint: Endpoint, name: str, options: AgentOptions) -> AsyncIterator[Model]:
    # Only a gateway that can stream could pass on a model's longest reply.
    bounded = endpoint.url and not any("thinking" in key for key in options.model_options)
    settings = _CACHED | _NOT_STREAMED if bounded else _CACHED
    arguments = endpoint.client_arguments("https://api.anthropic.com")
    async with AsyncAnthropic(**arguments, timeout=options.timeout) as client:
        yield _Compatible(
            name, provider=AnthropicProvider(anthropic_client=client), settings=settings
        )


class _Compatible(AnthropicModel):
    """Another server may leave the usage out, or send something else in place of a message."""

    def _process_response(self, response: BetaMessage, *rest: Any, **more: Any) -> ModelResponse:
        if not isinstance(response.content, list):
            body = response.to_dict(warnings=False)
            raise ModelInvalidResponseError(self.model_name, "no content", body=body)
        response.content = [
            block for block in response.content if block.type != "text" or block.text is not None
        ]
        response.usage = response.usage or BetaUsage(input_tokens=0, output_tokens=0)
        return super()._process_response(response, *rest, **more)
