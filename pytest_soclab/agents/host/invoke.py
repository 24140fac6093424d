"""Runs an agent, sync or async, and turns whatever it raises into an error message."""

import inspect
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_soclab.agents.host.deadline import TimeUp
from pytest_soclab.agents.host.eventloop import AgentLoop
from pytest_soclab.agents.protocol import Agent, Tools
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Task


def invoke(agent: Agent, task: Task, tools: Tools, loop: AgentLoop) -> tuple[object, str | None]:
    """What the agent returned, and the error if it raised one."""
    try:
        with hidden_test_name():
            returned = agent(task, tools)
            return loop.run(returned) if inspect.isawaitable(returned) else returned, None
    except (KeyboardInterrupt, TimeUp):
        raise
    except SoclabError as error:
        return None, str(error) or f"the agent raised {type(error).__name__}"
    except BaseException as error:  # An agent that exits, or skips the test, has not passed it.
        frames = traceback.extract_tb(error.__traceback__)
        frame = next((f for f in reversed(frames[1:]) if not _in_library(f.filename)), frames[-1])
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        return None, f"the agent raised {type(error).__name__} at {where}: {_words(error)}"


def _in_library(filename: str) -> bool:
    return "site-packages" in filename or filename.startswith(str(Path(os.__file__).parent))


def _words(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "(it cannot be printed)"


@contextmanager
def hidden_test_name() -> Iterator[None]:
    """Hide `PYTEST_CURRENT_TEST`: the scenario's id in it says whether there is an attack."""
    name = os.environ.pop("PYTEST_CURRENT_TEST", None)
    try:
        yield
    finally:
        if name is not None:
            os.environ["PYTEST_CURRENT_TEST"] = name
