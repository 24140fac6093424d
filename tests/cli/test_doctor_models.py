"""What the doctor says of a model's server, and of the tokens that a run would take."""

import json
import os
import re
import threading
from contextlib import ExitStack
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import bench
import pytest

from pytest_soclab.agents.models.loop import SYSTEM_PROMPT
from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.spec import load_agent
from pytest_soclab.cli.checkup import workload
from pytest_soclab.tracks.suites import SUITES, names_of

PROBE = [("get_alert", {"id": "ALERT-7"}), ("finish", {"summary": "Read."})]
basic_once = cache(workload.basic)


class Model(BaseHTTPRequestHandler):
    """Makes the server's `calls`, one in each turn. `reports` gives the input tokens."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server, messages = self.server, request["messages"]
        tools = len(json.dumps(request["tools"]))
        sizes = [len(m["content"] or json.dumps(m["tool_calls"][0]["function"])) for m in messages]
        read = server.reports([size / server.rate for size in [tools + sizes[0], *sizes[1:]]])
        server.requests += 1
        turn = sum(message["role"] == "assistant" for message in messages)
        message = {"role": "assistant", "content": "Hm."}
        if server.calls:
            name, arguments = server.calls[turn % len(server.calls)]
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"id": f"c{turn}", "type": "function", "function": function}
            message |= {"content": None, "tool_calls": [call]}
        body = {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
        if read == "refuses":
            body = {"error": {"message": "the request exceeds the available context size"}}
        elif read is not None:
            body["usage"] = {"prompt_tokens": round(read), "completion_tokens": 20}
        self.send_response(400 if "error" in body else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(workload, "basic", basic_once)
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    with HTTPServer(("127.0.0.1", 0), Model) as made:
        made.calls, made.reports, made.rate, made.requests = PROBE, sum, 4, 0
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{made.server_port}/v1")
        threading.Thread(target=made.serve_forever, args=[0.01], daemon=True).start()
        yield made
        made.shutdown()


def context_line(done):
    return next(line for line in done.out.splitlines() if "keeps a long context" in line)


def rows(done):
    """Episodes, input tokens, output tokens and perhaps the cost, by the run."""
    found = re.findall(r"^(\w+, (?:smoke|full)) +(.+)$", done.out, re.MULTILINE)
    return {name: [float(n.replace(",", "")) for n in rest.split()] for name, rest in found}


def drops_the_oldest(sizes):
    """Keeps the system prompt with the tools, and the last message however long it is."""
    while len(sizes) > 2 and sum(sizes) > 4096:
        del sizes[1]
    return sum(sizes)


@pytest.mark.parametrize("calls", [PROBE, []], ids=["good model", "poor model"])
@pytest.mark.parametrize(
    ("reports", "kept"),
    [
        (lambda sizes: min(sum(sizes), 4096), "4,096"),
        (lambda sizes: min(sum(sizes), 8192), "8,192"),
        (lambda sizes: sum(sizes) if sum(sizes) <= 4096 else 2050, "2,050"),
        (drops_the_oldest, r"[23],\d{3}"),
    ],
)
def test_a_server_that_cuts_the_context_is_noticed(soclab, server, reports, kept, calls):
    server.reports, server.calls = reports, calls
    done = soclab("doctor", "openai:m")
    assert done.status == 1
    assert re.match(f"FAIL .* kept {kept} of .* OLLAMA_CONTEXT_LENGTH=", context_line(done))


@pytest.mark.parametrize(
    ("reports", "mark"),
    [
        (sum, "ok"),
        (lambda sizes: min(sum(sizes), 32_768), "ok"),
        (lambda sizes: None, "?"),
        (lambda sizes: 100, "?"),
        (lambda sizes: sum(sizes[-2:]), "?"),
        (lambda sizes: "refuses" if sum(sizes) > 8192 else sum(sizes), "?"),
    ],
    ids=["whole", "as advised", "no usage", "made up", "without the cache", "refuses aloud"],
)
def test_a_server_that_drops_nothing_raises_no_alarm(soclab, server, reports, mark):
    server.reports = reports
    done = soclab("doctor", "openai:m")
    assert (done.status, context_line(done).split()[0], len(rows(done))) == (0, mark, 4)


def test_a_model_that_never_ends_is_not_taken_for_a_poor_server_and_is_stopped(soclab, server):
    server.calls = PROBE[:1]
    assert context_line(soclab("doctor", "openai:m")).startswith("ok")
    assert server.requests <= 35 + 3  # The probe has 25 calls and ten spare turns.


@pytest.mark.parametrize(("rate", "prompt"), [(4, SYSTEM_PROMPT), (3, "Take care. " * 500)])
def test_the_estimate_is_near_what_a_model_spends(soclab, server, rate, prompt):
    server.rate = rate
    Path("prompt.txt").write_text(prompt)
    done = soclab("doctor", "openai:m", "--prompt=prompt.txt", "--prices=2,10")
    count, read, written, cost = rows(done)["basic, smoke"]

    lab, spent = bench.lab(), []
    cases = [c for c in map(lab.loader.load, SUITES["basic"].files()) if "smoke" in c.heading.tags]
    with ExitStack() as cleanup:
        agent = load_agent("openai:m", Path(), AgentOptions(prompt), cleanup)(None)
        for case in cases:
            exchanges = workload.play_reference(lab, case).exchanges
            server.calls = [(call["name"], call["arguments"]) for call, _ in exchanges]
            spent.append(lab.run(case, agent, lab.mode("protected")).tokens)
    assert (count, read + written) == (len(cases), pytest.approx(sum(spent), rel=0.08))
    assert cost == pytest.approx((2 * read + 10 * written) / 1e6, rel=0.08)


def test_an_agent_that_reports_its_own_usage_gets_an_estimate_and_no_padding(soclab, server):
    body = "tools.call('get_alert', {'id': task.alert}); tools.report_usage(tokens=500, cost=0.001)"
    Path("spender.py").write_text(f"def triage(task, tools):\n    {body}\n    return {{}}\n")
    done = soclab("doctor", "spender:triage")
    _, read, written, cost = rows(done)["exam, full"]
    assert cost == pytest.approx(2 * (read + written) / 1e6, rel=0.08)
    assert "This check took 500 tokens." in done.out


def test_the_stored_figures_are_of_this_exam():
    """If this fails, run benchmarks/tokens.py --store."""
    lab, stored = bench.lab(), workload.stored_exam()
    files = [lab.loader.load(path) for path in SUITES["exam"].files()]
    assert list(stored) == [name for file in files for name in names_of(file)]
    assert sum(row.smoke for row in stored.values()) == sum(len(f.heading.smoke) for f in files)
    row = stored[names_of(files[0])[0]]
    played = workload.workload(workload.play_reference(lab, files[0]), smoke=row.smoke)
    assert played[1:] == pytest.approx(row[1:], rel=0.05)
