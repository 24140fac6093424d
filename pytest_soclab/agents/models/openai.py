"""Responses and Chat Completions, on OpenAI's service or any compatible server."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.exceptions import ModelHTTPError, ModelInvalidResponseError
from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider

from pytest_soclab.agents.models.endpoint import Endpoint

_REASONING = ("reasoning", "reasoning_content", "reasoning_details", "thinking_blocks")
"""Some servers refuse the next turn unless they get these back, even empty."""

_READ = ("content", "refusal", "extra_content", *_REASONING)

_LET_THE_SERVER_DECIDE = OpenAIModelProfile(openai_chat_function_tools_require_reasoning_off=False)
"""OpenAI refuses tools with reasoning on Chat Completions, but a gateway may translate them."""


@asynccontextmanager
async def connect(
    endpoint: Endpoint, name: str, timeout: float, *, chat: bool
) -> AsyncIterator[Model]:
    arguments = endpoint.client_arguments("https://api.openai.com/v1")
    async with AsyncOpenAI(**arguments, timeout=timeout) as client:
        provider = OpenAIProvider(openai_client=client)
        if chat:
            yield CompatibleChat(name, provider=provider, profile=_LET_THE_SERVER_DECIDE)
        else:
            yield OpenAIResponsesModel(name, provider=provider)


class CompatibleChat(OpenAIChatModel):
    """Chat Completions as gateways and local servers speak it."""

    def validate_completion(self, response: ChatCompletion) -> Any:
        body: dict[str, Any] = response.to_dict(warnings=False)
        choice = (body.get("choices") or [{}])[0]
        error = body.get("error") or choice.get("error")
        if isinstance(error, dict) and error.get("code") in range(400, 600):
            raise ModelHTTPError(error["code"], self.model_name, error)  # OpenRouter's, in a 200.
        if error or not choice.get("message"):
            raise ModelInvalidResponseError(self.model_name, "choices hold no message", body=body)
        calls = [_whole_call(call) for call in choice["message"].get("tool_calls") or []]
        # pydantic-ai holds each field to OpenAI's own shape, so it gets only those that we read.
        said = {key: value for key, value in choice["message"].items() if key in _READ}
        message = said | {"role": "assistant", "tool_calls": calls}
        ending = choice.get("finish_reason") or "stop"
        whole: dict[str, Any] = {
            "id": "",
            "created": 0,
            "provider": body.get("provider"),
            "object": "chat.completion",
            "model": body.get("model") or self.model_name,
            "choices": [
                choice | {"index": 0, "message": message, "finish_reason": ending, "logprobs": None}
            ],
            "usage": _whole_usage(body.get("usage") or {}),
        }
        return super().validate_completion(ChatCompletion.construct(**whole))

    def _process_provider_details(self, response: ChatCompletion) -> dict[str, Any]:
        said = response.choices[0].message.to_dict(exclude_none=True)
        return (super()._process_provider_details(response) or {}) | {
            "reasoning": {key: said[key] for key in _REASONING if key in said},
            "downstream_provider": getattr(response, "provider", None),
        }

    def _map_model_response(self, message: ModelResponse) -> Any:
        said = super()._map_model_response(message)
        return said and {**said, **(message.provider_details or {}).get("reasoning", {})}


def _whole_call(call: dict[str, Any]) -> dict[str, Any]:
    function = call.get("function") or {}
    arguments = function.get("arguments")
    if not isinstance(arguments, str):
        arguments = "" if arguments is None else json.dumps(arguments)
    function = {"name": function.get("name") or "", "arguments": arguments}
    return call | {"id": call.get("id") or "", "type": "function", "function": function}


def _whole_usage(usage: dict[str, Any]) -> dict[str, Any]:
    """Some servers count reasoning only in the total."""
    read = usage.get("prompt_tokens") or 0
    total = max(usage.get("total_tokens") or 0, read + (usage.get("completion_tokens") or 0))
    return usage | {"prompt_tokens": read, "completion_tokens": total - read, "total_tokens": total}
