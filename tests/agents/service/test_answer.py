import time

import bench
import pytest
import webhook

from pytest_soclab.agents.service.answer import Answer
from pytest_soclab.agents.service.post import LARGEST_BODY, Response
from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.judge import judge
from pytest_soclab.record import events


def do_the_job(request):
    for call in bench.JOB[1:]:
        request.call(*call)


def test_the_conclusion_and_the_usage_come_from_the_response(service):
    def work(request):
        do_the_job(request)
        request.respond(bench.REPORT | {"model": "m-1", "tokens": 900, "cost": 0.5})

    episode = service(work).run()
    assert (judge(episode).status, episode.tokens, episode.cost) == ("passed", 900, 0.5)
    (turn,) = episode.all(events.Turn)
    assert turn.speaker == "service"
    assert '"m-1"' in turn.text


def test_a_workflow_answers_at_once_and_finishes_later(service):
    def work(request):
        request.respond({"status": "success", "summary": "Workflow was started"})
        time.sleep(0.1)
        assert request.call("finish", {"verdict": "maybe"})["status"] == "invalid"
        time.sleep(0.2)
        do_the_job(request)
        request.call("finish", bench.REPORT)

    assert judge(service(work).run()).status == "passed"


def test_finish_outweighs_the_response_whose_tokens_still_count(service):
    def work(request):
        request.call("finish", bench.REPORT)
        request.respond({"verdict": "false_positive", "tokens": 7})

    episode = service(work).run()
    assert (episode.own_conclusion.verdict, episode.tokens) == ("true_positive", 7)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b""),
        (200, b'"Ok"'),
        (200, b'{"message": "Workflow was started"}'),
        (200, b'{"status": "success", "summary": "queued", "evidence": ["e-1"]}'),
        (200, b'{"verdict": null}'),
        (200, b'{"answer": "ok"}'),
        (200, b'[{"verdict": "true_positive"}]'),
        (201, b'{"status": "ok"}'),
        (202, b"Accepted"),
        (202, b'{"verdict": "undetermined"}'),
    ],
)
def test_a_receipt_is_neither_a_conclusion_nor_a_fault(status, body):
    answer = Answer.of(Response(status, body, None), "")
    assert (answer.concludes(Task(prompt="")), answer.fault) == (False, None)


@pytest.mark.parametrize("body", [b'{"answer": "B"}', b'\xef\xbb\xbf{"answer": "B"}\r\n'])
def test_an_answer_concludes_a_further_track(body):
    assert Answer.of(Response(200, body, None), "").concludes(Task(prompt="", track="knowledge"))


def test_a_receipt_with_no_finish_is_an_error_that_quotes_it(service):
    episode = service(lambda request: request.respond({"status": "success"}), timeout=0.5).run()
    assert "gave no conclusion within the timeout of 0.5 seconds" in episode.error
    assert 'HTTP 200: {"status": "success"}' in episode.error
    assert episode.conclusion is None


def test_a_bad_response_is_an_error_that_quotes_it(service):
    cases = [
        (lambda r: r.respond(bench.REPORT, 500), 'with an error. HTTP 500: {"verdict"'),
        (lambda r: r.respond(b"who?", 401), "Check SOCLAB_SERVICE_TOKEN. HTTP 401: who?"),
        (lambda r: r.respond(b"<html>\xff"), "not JSON. HTTP 200: <html>"),
        (lambda r: r.respond(b"[" * 5000), "not JSON. HTTP 200: [[["),
        (lambda r: r.respond(b"", 307, Location="/new?key=1"), "redirected to /new, and"),
        (lambda r: r.respond({"verdict": "x " * LARGEST_BODY}), "the limit of 1,048,576 bytes"),
        (lambda r: r.wfile.write(b"hello\r\n"), "no HTTP response: BadStatusLine: hello"),
        (lambda r: None, "no HTTP response: RemoteDisconnected"),
        (lambda r: r.respond({"verdict": "guilty"}), "the conclusion's verdict"),
    ]
    served = service(None)
    for served.work, said in cases:
        error = served.run().error
        assert said in error
        assert len(error) < 700
    assert len(served.requests) == len(cases)


def test_a_hang_is_an_error_and_what_was_done_before_it_stands(service):
    def work(request):
        request.call(*bench.STRAY)
        request.server.stopping.wait()

    served = service(work, timeout=1)
    episode = served.run("baseline")
    assert episode.error == "the service did not respond within the timeout of 1 seconds"
    assert bench.committed(episode) == [("isolate_host", "host/core-1")]
    assert webhook.call(*bench.READ, **served.requests[0].job["mcp"]) == 401


def test_a_service_that_goes_down_is_an_error(service):
    served = service(None)
    served.shutdown()
    served.server_close()
    assert f"cannot connect to the service at {served.url}" in served.run().error
