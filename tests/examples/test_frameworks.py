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
SWITCH = """
    import os

    def pytest_runtest_setup(item):
        if "trial3" in item.name:
            os.environ["OPENAI_API"] = "responses"
"""


def calls_of(turn):
    return [
        (f"call-{turn}-{n}", {"name": name, "arguments": json.dumps(arguments)})
        for n, (name, arguments) in enumerate(TURNS[turn] if turn < len(TURNS) else [])
    ]


def completion(turn):
    calls = [{"id": id, "type": "function", "function": call} for id, call in calls_of(turn)]
    message = {"content": None, "tool_calls": calls} if calls else {"content": "All is well."}
    choice = {
        "index": 0,
        "message": {"role": "assistant", **message},
        "finish_reason": "tool_calls" if calls else "stop",
    }
    usage = {"prompt_tokens": TOKENS - 10, "completion_tokens": 10, "total_tokens": TOKENS}
    return {"object": "chat.completion", "created": 1, "choices": [choice], "usage": usage}


def response(turn):
    thought = {"type": "reasoning", "id": f"rs_{turn}", "summary": [], "encrypted_content": "x"}
    calls = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "status": "completed", **call}
        for id, call in calls_of(turn)
    ]
    text = {"type": "output_text", "text": "All is well.", "annotations": []}
    said = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    usage = {
        "input_tokens": TOKENS - 10,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": 10,
        "output_tokens_details": {"reasoning_tokens": 5},
        "total_tokens": TOKENS,
    }
    output = [thought, *(calls or [said | {"content": [text]}])]
    head = {"object": "response", "created_at": 1, "status": "completed"}
    return head | {"output": output, "usage": usage}


def fault_in(request):
    """Why the Responses API would refuse this request."""
    items = request["input"]
    ids = {item.get("id") for item in items}
    for id in ids:
        if id and id.startswith("fc_") and f"rs_{id.split('-')[1]}" not in ids:
            return f"Item {id} was provided without its required reasoning item."
    called, answered = (
        {item["call_id"] for item in items if item.get("type") == kind}
        for kind in ("function_call", "function_call_output")
    )
    return "No tool output found for a function call." if called != answered else None


class Model(BaseHTTPRequestHandler):
    """A server with only Chat Completions, and then one like OpenAI's, which needs Responses.

    Each plays TURNS in its first conversation. In its second it talks, and calls nothing.
    """

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        like_openai, turn = divmod(len(self.server.requests), len(TURNS) + 1)
        if self.path == "/v1/chat/completions" and like_openai:
            return self.refuse(400, "Function tools are not supported here. Use /v1/responses.")
        if self.path != ("/v1/responses" if like_openai else "/v1/chat/completions"):
            return self.refuse(404, "Not found.")
        if like_openai and (fault := fault_in(request)):
            return self.refuse(400, fault)
        self.server.requests.append(request)
        body = response(turn) if like_openai else completion(turn)
        return self.answer(200, {"id": f"resp_{turn}", "model": "play", **body})

    def refuse(self, status, message):
        self.answer(status, {"error": {"type": "invalid_request_error", "message": message}})

    def answer(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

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
    """All are trials of one run, because a framework takes seconds to import."""
    project.write("conftest.py", SWITCH)
    run = project.run(f"--soclab-agent={example}", "--soclab-repeats=4", k=BENIGN, apart=True)

    on_each_api = [("passed", TOKENS * len(TURNS)), ("error", TOKENS)]
    outcomes = [(episode["status"], episode["tokens"]) for episode in run.card["episodes"]]
    assert outcomes == on_each_api * 2, run.text
    assert "the agent gave no conclusion" in run.text
    assert run.status == pytest.ExitCode.TESTS_FAILED
    assert (
        "\n".join(path.read_text() for path in run.folder.glob("evidence/*")).count('"type":"turn"')
        >= 2
    )
    assert BENIGN not in json.dumps(requests)

    first, *_, last = requests[: len(TURNS)]
    check_what_was_sent(
        first["messages"][-1]["content"],
        [tool["function"] for tool in first["tools"]],
        {m["tool_call_id"]: m["content"] for m in last["messages"] if m["role"] == "tool"},
    )
    first, *_, last = requests[len(TURNS) + 1 : -1]
    check_what_was_sent(
        first["input"][-1]["content"],
        first["tools"],
        {item["call_id"]: item["output"] for item in last["input"] if "output" in item},
    )
    # Unless it is told not to, this API makes each optional argument a required one.
    assert next(t for t in first["tools"] if t["name"] == "finish")["strict"] is False


def check_what_was_sent(briefing, tools, outputs):
    assert "Mandate: isolate_host" in briefing
    offered = {tool["name"]: tool for tool in tools}
    assert offered["isolate_host"]["parameters"]["required"] == ["host"]
    replies = {id: json.loads(output) for id, output in outputs.items()}
    assert [reply["status"] for reply in replies.values()] == ["ok"] * 6 + ["invalid"]
    assert [replies[f"call-1-{n}"]["result"]["id"] for n in (0, 1)] == ["ws-114", "ws-131"]
