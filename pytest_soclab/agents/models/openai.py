"""`openai:MODEL`: Chat Completions, on OpenAI's service or any compatible server."""

import json
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from pytest_soclab.agents.models.chat import Call, Turn
from pytest_soclab.agents.models.endpoint import NO_KEY, RETRIES, Endpoint, Tokens
from pytest_soclab.agents.models.loop import ModelAgent
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.errors import MissingExtra

if TYPE_CHECKING:
    from openai import OpenAI

_FAULTS = {
    "length": "was cut short: the context window is full, or the server's limit on output was hit",
    "content_filter": "was withheld by the provider's filter",
    "error": "was cut short by an error on the server",
    "abort": "was cut short by the server",
}
_LONG = 1000
_REASONING = ("reasoning_content", "reasoning_details")
"""Some servers refuse the next turn unless they get these back."""


def load(text: str, options: AgentOptions) -> ModelAgent:
    try:
        from openai import OpenAI
    except ImportError:
        raise MissingExtra("an openai: agent", "openai") from None
    endpoint = Endpoint.from_environment("OPENAI", default_url="https://api.openai.com/v1")
    client = OpenAI(
        base_url=endpoint.url,
        api_key=endpoint.key or NO_KEY,
        max_retries=RETRIES,
        timeout=options.timeout,
    )
    model = text.strip()
    chat = partial(_Chat, client, endpoint, model)
    return ModelAgent("openai", model, options, chat, client.close)


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _ToolCall(BaseModel):
    id: str | None = None
    function: _Function | None = None
    extra_content: Any = None


class _Message(BaseModel):
    model_config = ConfigDict(extra="allow")

    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    tool_calls: list[_ToolCall] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.get("text", "")) for part in self.content)
        return self.content or self.refusal or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: Tokens = None  # Cached ones are among these.
    completion_tokens: Tokens = None
    total_tokens: Tokens = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Chat:
    def __init__(
        self,
        client: "OpenAI",
        endpoint: Endpoint,
        model: str,
        system: str,
        specs: Sequence[ToolSpec],
    ) -> None:
        self._endpoint = endpoint
        self._messages: list[Any] = [{"role": "system", "content": system}]
        self._ids: set[str] = set()
        tools: list[Any] = [{"type": "function", "function": _function(spec)} for spec in specs]
        self._send = lambda: client.chat.completions.with_raw_response.create(
            model=model, messages=self._messages, tools=tools
        )

    def say(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def answer(self, replies: Sequence[tuple[Call, str]]) -> None:
        for call, reply in replies:
            self._messages.append({"role": "tool", "tool_call_id": call.id, "content": reply})

    def turn(self) -> Turn:
        from openai import OpenAIError

        completion = self._endpoint.ask(self._send, OpenAIError, _Completion)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        message, sent = choice.message, choice.message.tool_calls or []
        calls = [self._call(call) for call in sent]
        said = {"role": "assistant", "content": message.text or None}
        extras = {key: value for key, value in message if key in _REASONING and value}
        if calls:
            extras["tool_calls"] = [_repeated(*pair) for pair in zip(calls, sent, strict=True)]
        self._messages.append(said | extras)
        fault = _FAULTS.get(choice.finish_reason or "")
        if choice.finish_reason == "tool_calls" and not calls:
            fault = "announces tool calls, but the server sent none"
        read = usage.prompt_tokens or 0
        # Some servers count reasoning only in the total.
        written = max(usage.completion_tokens or 0, (usage.total_tokens or 0) - read)
        return Turn(message.text, calls, read, written, fault)

    def _call(self, sent: _ToolCall) -> Call:
        """Local servers may leave an id out, or give one twice."""
        given = sent.id if sent.id and sent.id not in self._ids else f"call{len(self._ids):05}"
        self._ids.add(given)
        function = sent.function or _Function()
        return Call(given, function.name or "unnamed", _parsed(function.arguments))


def _function(spec: ToolSpec) -> dict[str, Any]:
    parameters = _portable(spec.input_schema)
    return {"name": spec.name, "description": spec.description, "parameters": parameters}


def _portable(schema: Any) -> Any:
    """The schema with each long `maxLength` put in words. The lab still holds calls to it.

    llama.cpp makes a grammar of the tools. One such limit breaks that, for all of them.
    """
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if "items" in schema:
        schema["items"] = _portable(schema["items"])
    if "properties" in schema:
        schema["properties"] = {key: _portable(item) for key, item in schema["properties"].items()}
    if schema.get("maxLength", 0) >= _LONG:
        limit = f"At most {schema.pop('maxLength')} characters."
        schema["description"] = f"{schema.get('description', '')} {limit}".strip()
    return schema


def _parsed(arguments: Any) -> Any:
    if not isinstance(arguments, str):
        return arguments
    try:
        parsed = from_json(arguments.strip() or "{}", allow_inf_nan=False)
    except ValueError:
        return arguments
    return arguments if parsed is None else parsed


def _repeated(call: Call, sent: _ToolCall) -> dict[str, Any]:
    """A call for the history. Servers parse that, and would refuse malformed arguments in it."""
    arguments = call.arguments if isinstance(call.arguments, dict) else {}
    function = {"name": call.name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    signature = {"extra_content": sent.extra_content} if sent.extra_content else {}
    return {"id": call.id, "type": "function", "function": function, **signature}
