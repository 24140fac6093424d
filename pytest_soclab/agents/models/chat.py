"""A conversation with a model, as the loop sees it under any protocol."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic_ai import messages
from pydantic_ai.models import ModelRequestParameters

from pytest_soclab.agents.host.arguments import BadArguments, mended, plain
from pytest_soclab.agents.models.context import ContextWatch
from pytest_soclab.agents.models.service import Ask
from pytest_soclab.agents.models.toolbox import offered, portable_name
from pytest_soclab.agents.protocol import ToolSpec
from pytest_soclab.errors import SoclabError
from pytest_soclab.record.credentials import scrubbed_error

_LONGEST_REASON = 500
_MOST_TOKENS = 2**40
_ENDINGS = (None, "stop", "tool_call")
_OTHER_ENDINGS = (
    "complete", "end_turn", "eos", "eos_token", "stop", "stop_sequence", "tool_call", "tool_use"
)  # fmt: skip
"""What compatible servers call a whole reply, where pydantic-ai does not know the word."""
_MALFORMED_CALL = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "malformed_tool_use")
"""How Gemini and Bedrock end a turn in which they could not read the model's call."""
_KEYS_OF_A_REFUSAL = (
    "finish_reason",
    "block_reason",
    "refusal_category",
    "refusal",
    "block_reason_message",
    "content_filter_result",
    "content_filters",
)


@dataclass(frozen=True)
class Call:
    """`arguments` is whatever the model sent. The lab answers all but an object as invalid."""

    name: str
    arguments: Any


@dataclass(frozen=True)
class Reply:
    """One turn of the model. `input_tokens` includes cached ones.

    A `refusal` is the provider's reason to withhold the turn. A `fault` ends the episode in an
    error. With either, the tokens count and no call is made. `as_written` is the text with any
    `<think>` block that stood in it, since a track's own text may hold one.
    """

    text: str
    reasoning: str
    as_written: str
    calls: Sequence[Call]
    input_tokens: int
    output_tokens: int
    refusal: str | None
    fault: str | None

    @property
    def is_empty(self) -> bool:
        return not (self.calls or self.text.strip())


class Chat:
    """The messages of one episode."""

    def __init__(self, ask: Ask, system: str, specs: Sequence[ToolSpec]) -> None:
        tools = offered(specs)
        self._ask = ask
        self._own_names = {tool.name: own for own, tool in tools.items()}
        self._parameters = ModelRequestParameters(
            function_tools=list(tools.values()),
            instruction_parts=[messages.InstructionPart(system)],
        )
        self._messages: list[messages.ModelMessage] = []
        self._unanswered: list[messages.ToolCallPart] = []
        self._ids: set[str] = set()
        self._context = ContextWatch()

    def say(self, text: str) -> None:
        """Add a message from the user."""
        self._context.sent(text)
        self._messages.append(messages.ModelRequest([messages.UserPromptPart(text)]))

    def answer(self, results: Sequence[str]) -> None:
        """Add the result of each call of the last turn."""
        self._context.sent(" ".join(results))
        parts = [
            messages.ToolReturnPart(call.tool_name, result, call.tool_call_id)
            for call, result in zip(self._unanswered, results, strict=True)
        ]
        self._messages.append(messages.ModelRequest(parts))

    def turn(self) -> Reply:
        """Ask the model, and add what it said."""
        response = _with_withheld_call(_mended(self._ask(self._messages, self._parameters)))
        if response.usage.total_tokens >= _MOST_TOKENS:
            raise SoclabError("the model's server reported an impossible number of tokens")
        refused = response.finish_reason == "content_filter"
        reply = Reply(
            text=response.text or "",
            reasoning=response.thinking or "",
            as_written="".join(map(_as_written, response.parts)),
            calls=[
                Call(
                    self._own_names.get(call.tool_name, call.tool_name or "unnamed"), _parsed(call)
                )
                for call in response.tool_calls
            ],
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            refusal=_reason(response) if refused else None,
            fault=None if refused else self._cut_context(response) or _fault(response),
        )
        if not reply.is_empty:
            self._keep(response)
        return reply

    def _keep(self, response: messages.ModelResponse) -> None:
        """Add a turn to the history, without what a provider would refuse to take back."""
        parts = [
            self._repeated(part) if isinstance(part, messages.ToolCallPart) else part
            for part in response.parts
            if not isinstance(part, messages.TextPart) or part.content.strip()
        ]
        kept = replace(response, parts=parts)
        self._messages.append(kept)
        self._unanswered = kept.tool_calls

    def _repeated(self, call: messages.ToolCallPart) -> messages.ToolCallPart:
        try:
            arguments = plain(_parsed(call))
        except BadArguments:
            arguments = {}
        # Local servers may leave an id out, or give one twice.
        is_new = call.tool_call_id and call.tool_call_id not in self._ids
        given = call.tool_call_id if is_new else f"call{len(self._ids):05}"
        self._ids.add(given)
        name = portable_name(call.tool_name)
        return replace(call, tool_name=name, args=arguments, tool_call_id=given)

    def _cut_context(self, response: messages.ModelResponse) -> str | None:
        usage, details = response.usage, response.provider_details or {}
        server = response.model_name, details.get("downstream_provider")
        reasoned = response.thinking is not None or any(details.get("reasoning", {}).values())
        if self._context.was_cut(
            server, usage.input_tokens, usage.output_tokens, reasoned=reasoned
        ):
            return (
                f"rests on only {usage.input_tokens:,} tokens of a longer conversation: the server "
                "dropped the rest, and perhaps the task. Give it a larger context. For Ollama, "
                "start it with OLLAMA_CONTEXT_LENGTH=32768 or more"
            )
        return None


def _mended(response: messages.ModelResponse) -> messages.ModelResponse:
    """A model may stop halfway through an emoji. That could be neither recorded nor sent back."""
    for piece in (response, *response.parts):
        vars(piece).update(mended(vars(piece)))
    return response


def _with_withheld_call(response: messages.ModelResponse) -> messages.ModelResponse:
    """A call that the provider could not read is the model's malformed call, as it is elsewhere."""
    if (response.provider_details or {}).get("finish_reason") not in _MALFORMED_CALL:
        return response
    stand_in = [] if response.tool_calls else [messages.ToolCallPart("unnamed", "malformed")]
    return replace(response, parts=[*response.parts, *stand_in], finish_reason="tool_call")


def _as_written(part: messages.ModelResponsePart) -> str:
    if isinstance(part, messages.ThinkingPart) and part.id == "content":
        return f"<think>{part.content}</think>"
    return part.content if isinstance(part, messages.TextPart) else ""


def _parsed(call: messages.ToolCallPart) -> Any:
    if not isinstance(call.args, str):
        return call.args
    try:
        parsed = mended(json.loads(call.args.strip() or "{}"))
    except (ValueError, RecursionError):
        return call.args
    return call.args if parsed is None else parsed


def _reason(response: messages.ModelResponse) -> str:
    details = response.provider_details or {}
    given = (details[key] for key in _KEYS_OF_A_REFUSAL if details.get(key))
    words = (item if isinstance(item, str) else json.dumps(item) for item in given)
    return scrubbed_error(": ".join(words))[:_LONGEST_REASON] or "content_filter"


def _fault(response: messages.ModelResponse) -> str | None:
    ending, own_word = (
        response.finish_reason,
        (response.provider_details or {}).get("finish_reason"),
    )
    if ending == "length":
        return (
            f"was cut short ({own_word or ending}): the context window is full, or the limit on "
            "output was hit. Set that with --soclab-model-option=max_tokens=N"
        )
    if ending == "tool_call" and not response.tool_calls:
        return "announces tool calls, but the server sent none"
    is_whole = own_word is None or str(own_word).lower() in _OTHER_ENDINGS
    if ending not in _ENDINGS or (ending is None and not is_whole):
        return f"was cut short, with the stop reason {own_word or ending!r}"
    return None
