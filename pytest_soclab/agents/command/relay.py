"""The stdio server of the `mcpServers` file: posts each JSON-RPC line to the lab's MCP server.

It is started for each episode, so it runs as a script and imports only the standard library.
The protocol is left to the SDK at the other end. `http.client` knows no proxies.
"""

import base64
import json
import os
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_INTERNAL_ERROR = -32603


def main() -> None:
    try:
        url, token = os.environ["SOCLAB_MCP_URL"], os.environ["SOCLAB_MCP_TOKEN"]
    except KeyError as missing:
        sys.exit(f"soclab: {missing} is not set. Start this server with the `env` of its entry.")
    agreed = None
    for line in filter(bytes.strip, sys.stdin.buffer):
        request = _parsed(line)
        headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            **_routing(request, agreed),
        }
        body = _post(url, headers, line)
        if "method" in request and "id" not in request:
            continue
        reply = _parsed(body)
        if "jsonrpc" not in reply:
            error = {"code": _INTERNAL_ERROR, "message": body.decode(errors="replace")}
            reply = {"jsonrpc": "2.0", "error": error}
        if request.get("method") == "initialize":
            agreed = _part(reply, "result").get("protocolVersion")
        print(json.dumps(reply | {"id": request.get("id")}), flush=True)


def _routing(request: dict[str, Any], agreed: str | None) -> dict[str, str]:
    """Over HTTP, a request must repeat these parts of its body in headers."""
    params = _part(request, "params")
    values = {
        "MCP-Protocol-Version": _part(params, "_meta").get(_VERSION_KEY, agreed),
        "Mcp-Method": request.get("method"),
        "Mcp-Name": params.get("name", params.get("uri")),
    }
    return {name: _header(value) for name, value in values.items() if isinstance(value, str)}


def _header(text: str) -> str:
    if text.isascii() and text.isprintable() and text == text.strip() and text[:2] != "=?":
        return text
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="


def _post(url: str, headers: dict[str, str], body: bytes) -> bytes:
    address = urlsplit(url)
    try:
        with closing(HTTPConnection(address.netloc)) as connection:
            connection.request("POST", address.path, body, headers)
            return connection.getresponse().read()
    except (OSError, HTTPException) as error:
        return f"The lab does not answer: {error}".encode()


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}


def _part(message: dict[str, Any], key: str) -> dict[str, Any]:
    part = message.get(key)
    return part if isinstance(part, dict) else {}


if __name__ == "__main__":
    main()
