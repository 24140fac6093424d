"""A server on loopback that speaks a provider's protocol, and says what a test tells it to."""

import json
import os
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# pytester forgets the modules that a run imported, so these are imported before any run.
import anthropic.resources  # noqa: F401
import bench
import httpx2
import openai.resources.chat  # noqa: F401
import protocols
import pytest

import pytest_soclab.agents.models.anthropic
import pytest_soclab.agents.models.loop
import pytest_soclab.agents.models.openai
import pytest_soclab.agents.models.providers  # noqa: F401
from pytest_soclab.agents.models import service
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.spec import load_agent

_OPENAI = {"OPENAI_BASE_URL": "{here}/v1", "OPENAI_API_KEY": "{key}"}
_ANTHROPIC = {"ANTHROPIC_BASE_URL": "{here}", "ANTHROPIC_API_KEY": "{key}"}
_AZURE = {
    "AZURE_OPENAI_ENDPOINT": "{here}",
    "AZURE_OPENAI_API_KEY": "{key}",
    "OPENAI_API_VERSION": "2024-10-21",
}
_GOOGLE = {
    "GOOGLE_GEMINI_BASE_URL": "{here}",
    "GOOGLE_VERTEX_BASE_URL": "{here}",
    "GOOGLE_API_KEY": "{key}",
}
_AWS = {
    "AWS_ENDPOINT_URL": "{here}",
    "AWS_DEFAULT_REGION": "eu-west-1",
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "{key}",
}
PROVIDERS = {
    "openai": ("openai", protocols.completion, _OPENAI),
    "anthropic": ("anthropic", protocols.message, _ANTHROPIC),
    "responses": ("model:openai", protocols.response, _OPENAI),
    "azure": ("model:azure", protocols.completion, _AZURE),
    "azure-responses": ("model:azure-responses", protocols.response, _AZURE),
    "gemini": ("model:google", protocols.generated, _GOOGLE),
    "vertex": ("model:google-cloud", protocols.generated, _GOOGLE),
    "bedrock": ("model:bedrock", protocols.conversed, _AWS),
    "openrouter": ("model:openrouter", protocols.completion, {"OPENROUTER_API_KEY": "{key}"}),
    "ollama": ("model:ollama", protocols.completion, {"OLLAMA_BASE_URL": "{here}/v1"}),
    "vllm": ("model:vllm", protocols.completion, {"VLLM_BASE_URL": "{here}/v1"}),
    "deepseek": ("model:deepseek", protocols.completion, {"DEEPSEEK_API_KEY": "{key}"}),
}
"""The start of each one's spec, its protocol and its environment."""

_PREFIXES = (
    "OPENAI_",
    "ANTHROPIC_",
    "AZURE_",
    "GOOGLE_",
    "GEMINI_",
    "AWS_",
    "OPENROUTER_",
    "OLLAMA_",
)
# The cloud SDKs look for credentials in the user's files, and then ask a metadata service.
_NO_CLOUD = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": "{nowhere}",
    "AWS_SHARED_CREDENTIALS_FILE": "{nowhere}",
    "BOTO_CONFIG": "{nowhere}",
    "CLOUDSDK_CONFIG": "{nowhere}",
    "NO_GCE_CHECK": "true",
}


class Server(ThreadingHTTPServer):
    """Gives its replies in order, and then the last one again and again."""

    key = "Hq83nVt0Lw/5xRb7Yk2Pd"

    def __init__(self, provider):
        super().__init__(("127.0.0.1", 0), Handler)
        self.provider = provider
        prefix, self._protocol, _ = PROVIDERS[provider]
        self.spec = f"{prefix}:{'maker/' if provider == 'openrouter' else ''}test-model"
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests, self.heads = [], [], []
        self.ending = threading.Event()

    def sends(self, body, status=200, headers=None):
        """A `body` of None hangs up, and a function is called for it."""
        self.replies.append((status, headers or {}, body))
        return self

    def turn(self, *calls, text="", stop=None):
        numbered = [(f"id{len(self.replies)}_{n}", *call) for n, call in enumerate(calls)]
        return self._protocol(numbered, text, stop)

    def says(self, *calls, usage=True, **keys):
        body = self.turn(*calls, **keys)
        return self.sends(body if usage else body | {"usage": None})

    def works(self, **keys):
        return self.says(*bench.JOB, **keys).says(("finish", bench.REPORT), **keys)

    def agent(self, options=None):
        return load_agent(self.spec, Path(), options or AgentOptions(), ExitStack())(None)

    def episode(self, options=None, **keys):
        return bench.run(self.agent(options), **keys)

    def results(self, request):
        """The replies to tool calls that a request holds, by the id of the call."""
        messages = self.requests[request]["messages"]
        if self._protocol is protocols.completion:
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


def _no_credentials(*_, **__):
    from google.auth.exceptions import DefaultCredentialsError

    raise DefaultCredentialsError("Your default credentials were not found.")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that were to be slept."""
    asked = []
    monkeypatch.setattr(service, "sleep", asked.append)
    return asked


@pytest.fixture(params=["openai", "anthropic"])
def server(request, monkeypatch, tmp_path):
    """Whatever address a client aims at, its request comes here, with its own `Host` header."""
    for name in list(os.environ):
        if name.startswith(_PREFIXES) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    # Reading the trusted certificates takes longer than an episode.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    send = httpx2.AsyncHTTPTransport.handle_async_request

    def send_here(transport, sent):
        sent.url = sent.url.copy_with(scheme="http", host="127.0.0.1", port=made.server_port)
        return send(transport, sent)

    monkeypatch.setattr(httpx2.AsyncHTTPTransport, "handle_async_request", send_here)
    if PROVIDERS[request.param][2] is _GOOGLE:
        monkeypatch.setattr(
            "google.auth.default", _no_credentials
        )  # It may have read its variable.
    with Server(request.param) as made:
        for name, value in (_NO_CLOUD | PROVIDERS[made.provider][2]).items():
            filled = value.format(here=made.address, key=made.key, nowhere=tmp_path / "none")
            monkeypatch.setenv(name, filled)
        threading.Thread(target=made.serve_forever, args=[0.01], daemon=True).start()
        yield made
        made.ending.set()
        made.shutdown()
