"""The agent that stands for the user's service."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Self

from pytest_soclab.agents.protocol import Tools, disclose, is_over
from pytest_soclab.agents.service.address import Address
from pytest_soclab.agents.service.answer import Answer
from pytest_soclab.agents.service.post import Post
from pytest_soclab.agents.service.request import request_body
from pytest_soclab.agents.usage import report_closing_usage
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Task
from pytest_soclab.record import events

if TYPE_CHECKING:
    from pytest_soclab.agents.mcp.server import Access, ToolServer

_TICK_SECONDS = 0.01
_HEAD_START_SECONDS = 0.25
"""The agent gives up this much before the lab would, because its own error says more."""
_LINGER_SECONDS = 0.1
"""A client may send more after `finish`, such as a listing. Its token still works for this long."""
_QUIET_SECONDS = 60
_KEPT_CHARACTERS = 100_000
_PROXY_GAVE_UP = (HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)


@dataclass
class _Job:
    """An episode that the service has been given."""

    task: Task
    post: Post
    access: "Access"

    @property
    def is_done(self) -> bool:
        """Whether the service has shown that it works on this no more, in time or late."""
        response = self.post.response
        if not response.done():
            return False
        if self.access.finished:
            return True
        if response.exception():
            return False
        answer = Answer.of(response.result(), "")
        failed = answer.fault is not None and answer.status not in _PROXY_GAVE_UP
        return failed or answer.concludes(self.task)


class ServiceAgent:
    def __init__(
        self, address: Address, server: "ToolServer", mcp_url: str, timeout: float
    ) -> None:
        self.name = address.label
        self._address = address
        self._server = server
        self._mcp_url = mcp_url
        self._timeout = timeout
        self._last: _Job | None = None
        self._still_busy = False

    def __call__(self, task: Task, tools: Tools) -> dict[str, Any] | None:
        deadline = time.monotonic() + self._timeout - min(_HEAD_START_SECONDS, self._timeout / 10)
        if self._still_busy:
            raise SoclabError(
                "the service is still making calls for an earlier episode, so it was not given "
                "this one. Stop that work, and go on with --soclab-resume."
            )
        self._hang_up()
        body = request_body(task, tools, timeout=self._timeout)
        if is_over(tools):  # The lab failed at the read, and has recorded why.
            return None
        with self._server.serving(tools) as access:
            body["mcp"] = {"url": self._mcp_url, "token": access.token}
            self._last = _Job(task, Post(self._address, body), access)
            return self._follow(self._last, deadline)

    def when_ready(self, _: object = None) -> Self:
        """Before an episode's clock starts, wait for a service that is still at the last one.

        The standing token does not say which episode a call is meant for, so a late call would
        otherwise land in the next.
        """
        job, server = self._last, self._server
        if job and server.standing and not job.access.token_used:
            began, quiet = time.monotonic(), min(_QUIET_SECONDS, self._timeout)

            def is_idle() -> bool:
                return job.is_done or time.monotonic() - max(began, server.last_late_call) >= quiet

            self._still_busy = not _wait(is_idle, began + quiet + self._timeout)
        return self

    def close(self) -> None:
        self._hang_up()
        self._server.close()

    def _hang_up(self) -> None:
        if self._last:
            self._last.post.hang_up()
        self._last = None

    def _follow(self, job: _Job, deadline: float) -> dict[str, Any] | None:
        """The conclusion in the response, or None once the episode has ended through a call."""
        access, late = job.access, f"within the timeout of {self._timeout:g} seconds"

        def happens(condition: Callable[[], bool]) -> bool:
            in_time = _wait(lambda: access.raised is not None or condition(), deadline)
            if access.raised is not None:
                raise access.raised
            return in_time

        if not happens(job.post.response.done):
            raise SoclabError(f"the service did not respond {late}")
        answer = self._take_response(job)
        if answer.fault:
            fault = self._address.masked(answer.fault, [access.token])
            raise SoclabError(f"the service {fault}. {answer.quote}")
        if answer.concludes(job.task):
            return self._without_credentials(answer.data, access)
        if not happens(lambda: access.finished):
            raise SoclabError(
                f"the service gave no conclusion {late}. It must call 'finish', or respond 200 "
                f"with a JSON object that has a verdict. It responded {answer.quote}"
            )
        time.sleep(max(0, min(_LINGER_SECONDS, deadline - time.monotonic())))
        return None

    def _take_response(self, job: _Job) -> Answer:
        response, tools = job.post.response.result(), job.access.tools
        body = response.body.decode(errors="replace")
        text = self._address.masked(body, [job.access.token])[:_KEPT_CHARACTERS]
        answer = Answer.of(response, text)
        disclose(tools, events.Turn(speaker="service", text=text))
        report_closing_usage(tools, answer.data)
        return answer

    def _without_credentials(self, data: dict[str, Any], access: "Access") -> dict[str, Any]:
        """Only the summary is free text. To mask a verdict or an id would change the judgement."""
        if isinstance(summary := data.get("summary"), str):
            return data | {"summary": self._address.masked(summary, [access.token])}
        return data


def _wait(condition: Callable[[], bool], deadline: float) -> bool:
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_TICK_SECONDS)
    return True
