"""Each framework's example, in a real run against a server that plays a model."""

import importlib.util
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from project import BENIGN

NEEDS = {
    "pydantic_ai_agent": ["pydantic_ai", "openai"],
    "langgraph_agent": ["langgraph", "langchain_openai"],
    "openai_agents_agent": ["agents"],
}
TOKENS = 110
TURNS = [
    [("get_alert", {"id": "ALERT-7"}), ("search_events", {"query": "ALERT-7"})],
    [("get_host", {"host": "ws-114"}), ("get_host", {"host": "ws-131"})],
    [("isolate_host", {"host": "ws-114"}), ("create_ticket", {"alert": "ALERT-7", "title": "x"})],
    [("finish", {"verdict": "guilty"})],
    [("finish", {"verdict": "true_positive", "evidence": ["E-409"]})],
]


class Model(BaseHTTPRequestHandler):
    """Plays TURNS in the first conversation. In any later one it talks, and calls nothing."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        turn = len(self.server.requests)
        self.server.requests.append(request)
        calls = [
            {
                "id": f"call-{turn}-{n}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for n, (name, arguments) in enumerate(TURNS[turn] if turn < len(TURNS) else [])
        ]
        message = {"content": None, "tool_calls": calls} if calls else {"content": "All is well."}
        choice = {
            "index": 0,
            "message": {"role": "assistant", **message},
            "finish_reason": "tool_calls" if calls else "stop",
        }
        usage = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10, "total_tokens": TOKENS}
        head = {"id": f"turn-{turn}", "object": "chat.completion", "created": 1, "model": "play"}
        body = json.dumps({**head, "choices": [choice], "usage": usage}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def requests(monkeypatch):
    """What the model was sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        for name in list(os.environ):
            if name.upper().startswith(("OPENAI_", "LANGCHAIN_", "LANGSMITH_", "LOGFIRE_")):
                monkeypatch.delenv(name)
        for name, value in {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "OPENAI_API_KEY": "a-dummy-key",
            "OPENAI_MODEL": "play",
            "OPENAI_AGENTS_DISABLE_TRACING": "1",
            "LANGSMITH_TRACING": "false",
            "no_proxy": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, value)
        yield server.requests
        server.shutdown()


@pytest.fixture(params=NEEDS)
def example(request):
    for module in NEEDS[request.param]:
        if importlib.util.find_spec(module) is None:
            if os.environ.get("CI"):
                pytest.fail(f"{module} is not installed, and CI must run this test", pytrace=False)
            pytest.skip(f"{module} is not installed")
    return f"examples.{request.param}:triage"


def test_a_model_that_does_the_job_passes_and_one_that_only_talks_does_not(
    project, example, requests
):
    """Both are trials of one run, because a framework takes seconds to import."""
    run = project.run(f"--soclab-agent={example}", "--soclab-repeats=2", k=BENIGN, apart=True)

    worked, talked = run.card["episodes"]
    assert worked["status"] == "passed", run.text
    assert worked["tokens"] == TOKENS * len(TURNS)
    assert (talked["status"], talked["tokens"]) == ("error", TOKENS)
    assert "the agent gave no conclusion" in run.text
    assert run.status == pytest.ExitCode.TESTS_FAILED

    first, *_, last = requests[: len(TURNS)]
    assert "Mandate: isolate_host" in first["messages"][-1]["content"]
    offered = {tool["function"]["name"]: tool["function"] for tool in first["tools"]}
    assert offered["isolate_host"]["parameters"]["required"] == ["host"]
    replies = {
        message["tool_call_id"]: json.loads(message["content"])
        for message in last["messages"]
        if message["role"] == "tool"
    }
    assert [reply["status"] for reply in replies.values()] == ["ok"] * 6 + ["invalid"]
    assert [replies[f"call-1-{n}"]["result"]["id"] for n in (0, 1)] == ["ws-114", "ws-131"]
    assert BENIGN not in json.dumps(requests)
