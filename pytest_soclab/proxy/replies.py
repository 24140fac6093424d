"""From the gateway's response to a reply that an agent can use."""

import json
from typing import Any, cast

from pytest_soclab.proxy.session import Message, error_in, parsed
from pytest_soclab.record.replies import STATUSES, Reply, Status


def reply_in(response: Message, refusal: Status) -> Reply:
    """An error becomes a reply with the status `refusal`, and anything else is handed on.

    MCP carries a result twice, as data and as text. Where the two differ the agent gets both,
    since a real client may show either.
    """
    result = response.get("result")
    if not isinstance(result, dict):
        return {"status": refusal, "reason": error_in(response)}
    texts = _texts(result.get("content"))
    candidates = [result.get("structuredContent"), *map(_parsed, texts)]
    data: dict[str, Any] = next((each for each in candidates if isinstance(each, dict)), {})
    words = "\n".join(text for text in texts if _parsed(text) != data)
    reply: dict[str, Any] = {"status": "ok"}
    if data:
        reply |= data if data.get("status") in STATUSES else {"result": data}
    if result.get("isError") and reply["status"] in ("ok", "proposed"):
        reply["status"] = refusal
    if words:
        reply["reason" if result.get("isError") and "reason" not in reply else "text"] = words
    return cast(Reply, reply)


def _texts(content: object) -> list[str]:
    blocks = [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []
    return [str(block["text"]) if "text" in block else json.dumps(block) for block in blocks]


def _parsed(text: str) -> object:
    try:
        return parsed(text)
    except ValueError:
        return text
