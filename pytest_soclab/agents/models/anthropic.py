"""`anthropic:MODEL`: the Messages API."""

import json
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict

from pytest_soclab.agents.models.chat import Call, Turn
from pytest_soclab.agents.models.endpoint import NO_KEY, RETRIES, Endpoint, Tokens
from pytest_soclab.agents.models.loop import ModelAgent
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.errors import MissingExtra

if TYPE_CHECKING:
    from anthropic import Anthropic

MAX_OUTPUT = 8192

_FAULTS = {
    "max_tokens": f"was cut short at the limit of {MAX_OUTPUT:,} tokens of output",
    "model_context_window_exceeded": "was cut short: the context window is full",
    "refusal": "was withheld by the provider's filter",
}
_ENDINGS = (None, "end_turn", "tool_use", "stop_sequence")
_CACHED = {"cache_control": {"type": "ephemeral"}}


def load(text: str, options: AgentOptions) -> ModelAgent:
    try:
        from anthropic import Anthropic
    except ImportError:
        raise MissingExtra("an anthropic: agent", "anthropic") from None
    endpoint = Endpoint.from_environment("ANTHROPIC", default_url="https://api.anthropic.com")
    client = Anthropic(
        base_url=endpoint.url,
        api_key=endpoint.key or NO_KEY,
        max_retries=RETRIES,
        timeout=options.timeout,
    )
    model = text.strip()
    chat = partial(_Chat, client, endpoint, model)
    return ModelAgent("anthropic", model, options, chat, client.close)


class _Block(BaseModel):
    model_config = ConfigDict(extra="allow")  # A thinking block must go back as it came.

    type: str
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: Any = None


class _Usage(BaseModel):
    input_tokens: Tokens = None  # Cached ones are not among these.
    cache_creation_input_tokens: Tokens = None
    cache_read_input_tokens: Tokens = None
    output_tokens: Tokens = None


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


class _Chat:
    def __init__(
        self,
        client: "Anthropic",
        endpoint: Endpoint,
        model: str,
        system: str,
        specs: Sequence[ToolSpec],
    ) -> None:
        self._endpoint = endpoint
        self._messages: list[Any] = []
        prompt: list[Any] = [{"type": "text", "text": system, **_CACHED}]
        tools: list[Any] = [
            {"name": spec.name, "description": spec.description, "input_schema": spec.input_schema}
            for spec in specs
        ]
        self._send = lambda: client.messages.with_raw_response.create(
            model=model, max_tokens=MAX_OUTPUT, system=prompt, tools=tools, messages=self._cached()
        )

    def say(self, text: str) -> None:
        self._messages.append({"role": "user", "content": [{"type": "text", "text": text}]})

    def answer(self, replies: Sequence[tuple[Call, str]]) -> None:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": reply}
            for call, reply in replies
        ]
        self._messages.append({"role": "user", "content": results})

    def turn(self) -> Turn:
        from anthropic import AnthropicError

        message = self._endpoint.ask(self._send, AnthropicError, _Message)
        calls, said = [], []
        for number, block in enumerate(message.content):
            if block.type == "tool_use":
                spare_id = f"call_{len(self._messages)}_{number}"
                call = Call(block.id or spare_id, block.name or "unnamed", block.input)
                calls.append(call)
                said.append(_repeated(call))
            elif block.type != "text" or (block.text or "").strip():  # Blank text is refused.
                said.append(block.model_dump(exclude_none=True))
        self._messages.append({"role": "assistant", "content": said})
        usage = message.usage or _Usage()
        read = usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens
        return Turn(
            "".join(block.text or "" for block in message.content if block.type == "text"),
            calls,
            sum(filter(None, read)),
            usage.output_tokens or 0,
            _fault(message.stop_reason, calls),
        )

    def _cached(self) -> list[Any]:
        """The messages, with the last one marked so that the next turn reads all from the cache."""
        *earlier, last = self._messages
        *blocks, end = last["content"]
        return [*earlier, {**last, "content": [*blocks, end | _CACHED]}]


def _repeated(call: Call) -> dict[str, Any]:
    """A call for the history, where the API takes only an object of sound JSON as input."""
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    try:
        json.dumps(arguments, allow_nan=False)
    except ValueError:
        arguments = {}
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": arguments}


def _fault(stop_reason: str | None, calls: Sequence[Call]) -> str | None:
    if stop_reason == "tool_use" and not calls:
        return "announces tool calls, but the server sent none"
    if stop_reason in _ENDINGS:
        return None
    return _FAULTS.get(stop_reason or "", f"was cut short, with the stop reason {stop_reason!r}")
