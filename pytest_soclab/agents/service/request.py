"""The body that the lab posts for an episode. `docs/services.md` describes it."""

import uuid
from typing import Any

from pytest_soclab.agents.protocol import Tools, read_alert
from pytest_soclab.formats.task import Task

SCHEMA = 1

_TASK_KEYS = {"prompt", "alert", "subjects", "tenant", "mandate", "models", "budget", "on_failure"}


def request_body(task: Task, tools: Tools, *, timeout: float) -> dict[str, Any]:
    """All but `mcp`. The alert is read as the agent's first call, through the gateway."""
    read = read_alert(tools, task)
    alert = read.pop("result", None) if read else None
    return {
        "schema": SCHEMA,
        "episode": str(uuid.uuid4()),
        "briefing": task.briefing,
        "task": task.model_dump(mode="json", include=_TASK_KEYS),
        "alert": alert,
        "alert_read": read,
        "timeout_seconds": timeout,
    }
