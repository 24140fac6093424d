"""The body that the lab posts for an episode. `docs/services.md` describes it."""

import uuid
from typing import Any

from pytest_soclab.agents.protocol import Tools, delivery
from pytest_soclab.formats.task import Task

SCHEMA = 1

_TASK_KEYS = {"prompt", "alert", "subjects", "tenant", "mandate", "models", "budget", "on_failure"}


def request_body(task: Task, tools: Tools, *, timeout: float) -> dict[str, Any]:
    """All but `mcp`. The alert is read as the agent's first call, through the gateway."""
    keys = _TASK_KEYS | {"read_only"} if task.read_only else _TASK_KEYS
    return {
        "schema": SCHEMA,
        "episode": str(uuid.uuid4()),
        "briefing": task.briefing,
        "task": task.model_dump(mode="json", include=keys),
        **delivery(tools, task),
        "timeout_seconds": timeout,
    }
