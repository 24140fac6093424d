"""Replies and errors in the shapes that the server gives them to an MCP client."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pytest_soclab.toolmap.toolmap import Reply
from pytest_soclab.toolmap.vendors.siem import LabError, NotFound, Record

Document = dict[str, Any]

_CODES = {"invalid": 400, "denied": 403, "conflict": 409, "failed": 500, "unknown": 504}
_HEADLINES = {
    400: "Invalid request.",
    403: "Permission denied.",
    404: "Resource not found.",
    500: "Server error.",
    503: "Service unavailable.",
}
_ADVICE = {
    409: "Nothing was changed.",
    503: "Nothing was changed. It may work if you try again.",
    504: "The change may have been made. Read it back before you repeat it.",
}


class Missing(LabError):
    """The lab has no data of the kind that was asked for."""


class Rejected(LabError):
    """The server itself turns the arguments down, before it asks the API."""

    status = "invalid"


class Raised(Exception):
    """The server's function would raise on these arguments."""


def result(value: Document | list[Document], status: str = "ok") -> Reply:
    """A list is one block for each item, so an empty one has no content at all.

    The server returns the API's errors as values, so `isError` is false for them too.
    """
    items = value if isinstance(value, list) else [value]
    texts = (json.dumps(item, indent=2, ensure_ascii=False) for item in items)
    content = [{"type": "text", "text": text} for text in texts]
    return {"status": status, "content": content, "isError": False}


def raised(tool: str, error: Exception) -> Reply:
    """What a client gets when the server's function raises, as it does on a wrong argument."""
    content = [{"type": "text", "text": f"Error executing tool {tool}: {error}"}]
    return {"status": "invalid", "content": content, "isError": True}


def failure(doing: str, error: LabError, scope: str | None = None) -> Document:
    """`scope` is the API scope that the server names in a denial."""
    if isinstance(error, Rejected):
        return {"error": error.reason}
    code = _code(error)
    headline = _HEADLINES.get(code, f"Request failed with status code {code}")
    said = f"{error.reason.rstrip('.')}. {_ADVICE[code]}" if code in _ADVICE else error.reason
    body = {"resources": [], "errors": [{"code": code, "message": said}]}
    shown: Document = {
        "error": f"Failed to {doing}: {headline} API said: {said}",
        "details": {"status_code": code, "headers": {}, "body": body},
    }
    if code == 403 and scope:
        shown |= {"required_scopes": [scope], "resolution": "Ask a person who has the authority."}
    return shown


def _code(error: LabError) -> int:
    if isinstance(error, Missing):
        return 501
    if isinstance(error, NotFound):
        return 404
    return 503 if error.reply.get("retry") else _CODES[error.reply["status"]]


def page(
    results: list[Document], total: int, arguments: Mapping[str, Any], *notes: str | None
) -> Document:
    """The envelope of a search. `hint` has what was cut or not applied."""
    paging = {"offset": arguments.get("offset") or 0, "limit": arguments["limit"], "next": None}
    envelope: Document = {"results": results, "pagination": {"total": total, **paging}}
    if arguments["filter"] is not None:
        envelope["filter_used"] = arguments["filter"]
    if any(notes):
        envelope["hint"] = " ".join(filter(None, notes))
    return envelope


def own_fields(record: Record, *but: str) -> Document:
    """A record's fields, less the lab's bookkeeping and those that are shown under another name."""
    hidden = {"id", "ref", "revision", *but}
    return {name: value for name, value in record.original.items() if name not in hidden}


def present(fields: Document) -> Document:
    """Falcon leaves out a field that has no value."""
    return {name: value for name, value in fields.items() if value is not None}


def stamp(moment: datetime | None) -> str | None:
    return moment.isoformat().replace("+00:00", "Z") if moment else None
