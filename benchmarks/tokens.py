"""Checks the tokens that `soclab doctor` expects against those that a mock model counts.

The mock is a server on loopback. It makes the reference's calls, one in each turn, through the real
tool loop, and counts each request and reply: at four characters to a token, or with `--tokenizer`.
`--store` writes the exam's figures that the doctor reads.
"""

import argparse
import json
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from pytest_soclab.agents.options import AgentOptions
from pytest_soclab.agents.spec import load_agent
from pytest_soclab.cli.checkup import workload
from pytest_soclab.cli.checkup.forecast import Forecast
from pytest_soclab.cli.doctor import PROBE
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.result import case_name
from pytest_soclab.record import events
from pytest_soclab.tracks.suites import SUITES
from pytest_soclab.world.case import Case


def cases(lab: Lab, suite: str, seed: int) -> Iterator[tuple[str, Case, bool]]:
    """Each with its name, and whether it is in the smoke set."""
    for case in map(lab.loader.load, SUITES[suite].files()):
        smoke = "smoke" in case.heading.tags
        if suite == "basic":
            yield case.id, case, smoke
            continue
        for variant in case.file.variants:
            drawn = case.twin(variant).for_trial(1, seed)
            yield case_name(case.id, variant), drawn, smoke or variant in case.file.smoke


def store(lab: Lab) -> None:
    rows = []
    for name, case, smoke in cases(lab, "exam", seed=0):
        row = workload.workload(workload.play_reference(lab, case), smoke=smoke)
        rows.append(f'"{name}": {json.dumps(row)}')
    workload.STORED_EXAM.write_text("{\n" + ",\n".join(rows) + "\n}\n")


class Mock(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = self.server.calls.pop(0)
        function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
        sent = {"id": f"call{len(self.server.calls)}", "type": "function", "function": function}
        texts = [json.dumps(request["tools"], ensure_ascii=False)]
        for message in request["messages"]:
            texts += [message["role"], message.get("content") or ""]
            texts += [v for c in message.get("tool_calls", ()) for v in c["function"].values()]
        read, written = (self.server.count("\n".join(t)) for t in (texts, function.values()))
        message = {"role": "assistant", "content": None, "tool_calls": [sent]}
        body = {
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
            "usage": {"prompt_tokens": read, "completion_tokens": written},
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: object) -> None:
        pass


def check(lab: Lab, args: argparse.Namespace, cleanup: ExitStack) -> None:
    server = cleanup.enter_context(HTTPServer(("127.0.0.1", 0), Mock))
    server.count = lambda text: len(text) // 4
    if args.tokenizer:
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(args.tokenizer).compile()
        server.count = lambda text: len(tokenizer.encode(text))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    os.environ.update(
        OPENAI_BASE_URL=f"http://127.0.0.1:{server.server_port}/v1", OPENAI_API_KEY="dummy"
    )
    agent = load_agent("openai:mock", Path(), AgentOptions(), cleanup)(None)

    def run(case: Case):
        server.calls = [call for call, _ in workload.play_reference(lab, case).exchanges]
        episode = lab.run(case, agent, lab.mode("protected"))
        assert not episode.error, (case.id, episode.error)
        return episode

    probe = lab.loader.load(PROBE)
    first = run(probe).all(events.Turn)[0]
    forecast = Forecast.of(lab, probe, AgentOptions()).fitted(first.input_tokens)
    spent = [
        (smoke, run(case).tokens)
        for _, case, smoke in cases(lab, args.suite, args.seed)
        if smoke or not args.smoke
    ]
    for name in ["smoke"] if args.smoke else ["smoke", "full"]:
        counted = sum(tokens for smoke, tokens in spent if smoke or name == "full")
        expected = sum(forecast.tokens(forecast.episodes(args.suite, smoke=name == "smoke")))
        print(f"{name}: expected {expected:,}, counted {counted:,}, {expected / counted - 1:+.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", action="store_true")
    parser.add_argument("--suite", choices=SUITES, default="basic")
    parser.add_argument("--smoke", action="store_true", help="only the smoke set")
    parser.add_argument("--seed", type=int, default=1, help="the stored figures are of seed 0")
    parser.add_argument(
        "--tokenizer", metavar="FILE", help="a tokenizer.json; needs tokenizers 1.0"
    )
    args = parser.parse_args()
    with closing(Lab()) as lab, ExitStack() as cleanup:
        store(lab) if args.store else check(lab, args, cleanup)
