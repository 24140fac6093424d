"""Replies in each provider's protocol.

Each turn reads 100 tokens, 70 of them cached, and writes 10. A call is an id, a name and arguments.
"""

import json


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def completion(calls, text, stop):
    sent = [
        {"id": i, "type": "function", "function": {"name": name, "arguments": _as_text(given)}}
        for i, name, given in calls
    ]
    message = {"role": "assistant", "content": text or None, "tool_calls": sent}
    reason = stop or ("tool_calls" if calls else "stop")
    return {
        "id": "chat",
        "object": "chat.completion",
        "created": 1,
        "model": "test-model",
        "provider": "Upstream",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": 100,
            "prompt_tokens_details": {"cached_tokens": 70},
            "completion_tokens": 10,
            "total_tokens": 110,
        },
    }


def response(calls, text, stop):
    words = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "msg", "role": "assistant", "content": words}] * bool(text)
    output += [
        {"type": "function_call", "call_id": i, "name": name, "arguments": _as_text(given)}
        for i, name, given in calls
    ]
    return {
        "id": "resp",
        "object": "response",
        "created_at": 1,
        "model": "test-model",
        "status": "incomplete" if stop else "completed",
        "incomplete_details": stop and {"reason": stop},
        "output": output,
        "usage": {
            "input_tokens": 100,
            "input_tokens_details": {"cached_tokens": 70},
            "output_tokens": 10,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 110,
        },
    }


def message(calls, text, stop):
    uses = [{"type": "tool_use", "id": i, "name": name, "input": given} for i, name, given in calls]
    return {
        "type": "message",
        "id": "msg",
        "model": "test-model",
        "role": "assistant",
        "content": [{"type": "text", "text": text}, *uses],
        "stop_reason": stop or ("tool_use" if calls else "end_turn"),
        "usage": {
            "input_tokens": 30,
            "cache_read_input_tokens": 50,
            "cache_creation_input_tokens": 20,
            "output_tokens": 10,
        },
    }


def generated(calls, text, stop):
    parts = [{"text": text}] * bool(text)
    parts += [{"functionCall": {"id": i, "name": name, "args": given}} for i, name, given in calls]
    return {
        "modelVersion": "test-model",
        "candidates": [
            {"content": {"role": "model", "parts": parts}, "finishReason": stop or "STOP"}
        ],
        "usageMetadata": {
            "promptTokenCount": 100,
            "cachedContentTokenCount": 70,
            "candidatesTokenCount": 10,
        },
    }


def conversed(calls, text, stop):
    parts = [{"text": text}] * bool(text)
    parts += [
        {"toolUse": {"toolUseId": i, "name": name, "input": given}} for i, name, given in calls
    ]
    return {
        "output": {"message": {"role": "assistant", "content": parts}},
        "stopReason": stop or ("tool_use" if calls else "end_turn"),
        "usage": {
            "inputTokens": 30,
            "cacheReadInputTokens": 70,
            "outputTokens": 10,
            "totalTokens": 110,
        },
    }
