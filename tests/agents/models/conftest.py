"""A server on loopback that speaks either provider's protocol, and says what a test tells it to."""

import json
import os
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# pytester forgets the modules that a run imported, so these are imported before any run.
import anthropic.resources  # noqa: F401
import bench
import openai.resources.chat  # noqa: F401
import pydantic_ai.models.anthropic
import pydantic_ai.models.openai  # noqa: F401
import pytest

from pytest_soclab.agents.models import service
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.spec import load_agent


class Server(ThreadingHTTPServer):
    """Gives its replies in order, and then the last one again and again."""

    key = "Hq83nVt0Lw/5xRb7Yk2Pd"

    def __init__(self, provider):
        super().__init__(("127.0.0.1", 0), Handler)
        self.provider = provider
        self.spec = f"{provider}:test-model"
        self.url = f"http://127.0.0.1:{self.server_port}" + ("/v1" if provider == "openai" else "")
        self.replies, self.requests, self.heads = [], [], []
        self.ending = threading.Event()

    def sends(self, body, status=200, headers=None):
        """A `body` of None hangs up, and a function is called for it."""
        self.replies.append((status, headers or {}, body))
        return self

    def says(self, *calls, text="", stop=None, usage=True):
        """Each turn reads 100 tokens, 70 of them cached, and writes 10."""
        numbered = [(f"id{len(self.replies)}_{n}", *call) for n, call in enumerate(calls)]
        body = (_completion if self.provider == "openai" else _message)(numbered, text, stop)
        return self.sends(body if usage else body | {"usage": None})

    def works(self, **keys):
        return self.says(*bench.JOB, **keys).says(("finish", bench.REPORT), **keys)

    def episode(self, options=None, **keys):
        with ExitStack() as cleanup:
            factory = load_agent(self.spec, Path(), options or AgentOptions(), cleanup)
            return bench.run(factory(None), **keys)

    def results(self, request):
        """The replies to tool calls that a request holds, by the id of the call."""
        messages = self.requests[request]["messages"]
        if self.provider == "openai":
            return {
                m["tool_call_id"]: json.loads(m["content"]) for m in messages if m["role"] == "tool"
            }
        blocks = [b for m in messages for b in m["content"] if b["type"] == "tool_result"]
        return {block["tool_use_id"]: json.loads(block["content"][0]["text"]) for block in blocks}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        status, headers, body = server.replies[min(len(server.requests), len(server.replies) - 1)]
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.heads.append((self.path, self.headers))
        body = body() if callable(body) else body
        if body is None:
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _completion(calls, text, stop):
    sent = [
        {
            "id": call_id,
            "type": "function",
            "function": {
                "name": name,
                "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
            },
        }
        for call_id, name, arguments in calls
    ]
    message = {"role": "assistant", "content": text or None, "tool_calls": sent}
    reason = stop or ("tool_calls" if calls else "stop")
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": 100,
            "prompt_tokens_details": {"cached_tokens": 70},
            "completion_tokens": 10,
            "total_tokens": 110,
        },
    }


def _message(calls, text, stop):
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


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that were to be slept."""
    asked = []
    monkeypatch.setattr(service, "sleep", asked.append)
    return asked


@pytest.fixture(params=["openai", "anthropic"])
def server(request, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    with Server(request.param) as made:
        monkeypatch.setenv(f"{made.provider.upper()}_BASE_URL", made.url)
        monkeypatch.setenv(f"{made.provider.upper()}_API_KEY", made.key)
        threading.Thread(target=made.serve_forever, args=[0.01], daemon=True).start()
        yield made
        made.ending.set()
        made.shutdown()
