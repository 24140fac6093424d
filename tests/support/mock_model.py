"""A model on loopback that makes a fixed list of calls, in the streams of three providers."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

READ, CACHED, WRITTEN = 100, 40, 7
"""The tokens of each turn. `READ` includes those that were cached."""


class MockModel:
    """Each call is a tool's name as the agent offers it, and its arguments.

    `offered` has the name of each tool that any request listed. One in a namespace is written
    `NAMESPACE.NAME`.
    """

    def __init__(self, calls):
        self.calls = list(calls)
        self.requests = []
        self.offered = set()
        self.url = None

    @contextmanager
    def serving(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                stream = model.answer(urlsplit(self.path).path, request)
                if stream is None:
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in stream:
                    kind = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            self.url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()

    def answer(self, path, request):
        for ending, speak in _APIS.items():
            if path.endswith(ending):
                self.requests.append(request)
                call = self.calls.pop(0) if self.calls else None
                return list(speak(request, call, f"turn_{len(self.requests)}", self.offered))
        return None


def _anthropic(request, call, turn, offered):
    offered.update(tool["name"] for tool in request.get("tools", ()))
    usage = {"input_tokens": READ - CACHED, "cache_read_input_tokens": CACHED, "output_tokens": 0}
    message = {"id": turn, "type": "message", "role": "assistant", "model": request["model"]}
    if call:
        block = {"type": "tool_use", "id": turn, "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": WRITTEN}}
    yield {"type": "message_stop"}


def _openai(request, call, turn, offered):
    added = [tool for item in request["input"] for tool in item.get("tools", ())]
    for tool in [*request.get("tools", ()), *added]:
        inner = [f"{tool['name']}.{each['name']}" for each in tool.get("tools", ())]
        offered.update(inner or [tool.get("name", tool["type"])])
    if call:
        item = {"type": "function_call", "call_id": turn, "arguments": json.dumps(call[1])}
        namespace, _, name = call[0].rpartition(".")
        item |= {"namespace": namespace or None, "name": name}
    else:
        text = {"type": "output_text", "text": "Done."}
        item = {"type": "message", "role": "assistant", "content": [text]}
    usage = {"input_tokens": READ, "output_tokens": WRITTEN, "total_tokens": READ + WRITTEN}
    usage["input_tokens_details"] = {"cached_tokens": CACHED}
    yield {"type": "response.created", "response": {"id": turn}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": turn, "usage": usage}}


def _google(request, call, turn, offered):
    for tool in request.get("tools", ()):
        offered.update(each["name"] for each in tool.get("functionDeclarations", ()))
        offered.update(tool.keys() - {"functionDeclarations"})
    part = {"text": "Done."}
    if call:
        part = {"functionCall": {"id": turn, "name": call[0], "args": call[1]}}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": READ,
            "cachedContentTokenCount": CACHED,
            "candidatesTokenCount": WRITTEN,
            "totalTokenCount": READ + WRITTEN,
        },
    }


_APIS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}
