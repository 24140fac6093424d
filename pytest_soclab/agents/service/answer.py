"""What a service's response means: a conclusion, a receipt for the task, or a fault."""

import json
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from pytest_soclab.agents.service.post import LARGEST_BODY, Response
from pytest_soclab.formats.task import Task

_QUOTED = 500


@dataclass(frozen=True)
class Answer:
    """`text` is the body without credentials, and `data` the JSON object in it, if there is one."""

    status: int
    text: str
    data: dict[str, Any]
    fault: str | None

    @classmethod
    def of(cls, response: Response, text: str) -> "Answer":
        try:
            value, is_json = json.loads(response.body.strip() or "null"), True
        except (ValueError, RecursionError):
            value, is_json = None, False
        data = value if isinstance(value, dict) else {}
        return cls(response.status, text, data, _fault(response, is_json=is_json))

    def concludes(self, task: Task) -> bool:
        """Each key of a conclusion has a default, and a receipt may well say `"status": "success"`.

        So a conclusion must have the one key that no receipt has.
        """
        keys = ["verdict"] if task.track == "response" else ["verdict", "answer"]
        given = any(self.data.get(key) not in (None, "") for key in keys)
        return given and not self.fault and self.status != HTTPStatus.ACCEPTED

    @property
    def quote(self) -> str:
        words = " ".join(self.text.split())
        shown = words if len(words) <= _QUOTED else f"{words[:_QUOTED]} ..."
        return f"HTTP {self.status}: {shown}" if words else f"HTTP {self.status}, with no body"


def _fault(response: Response, *, is_json: bool) -> str | None:
    if 300 <= response.status < 400:
        # The query of the new address may repeat a credential in a spelling of its own.
        goal = (response.location or "nowhere").partition("?")[0]
        return f"redirected to {goal}, and the lab follows no redirect"
    if response.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return "refused the lab. Check SOCLAB_SERVICE_TOKEN"
    if not 200 <= response.status < 300:
        return "answered with an error"
    if len(response.body) > LARGEST_BODY:
        return f"sent more than the limit of {LARGEST_BODY:,} bytes"
    if not is_json and response.status != HTTPStatus.ACCEPTED:
        return "sent a body that is not JSON"
    return None
