"""The agent that stands for the user's program."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

from pytest_soclab.agents.command import handover, process
from pytest_soclab.agents.command.ending import Conclusive, conclusion, record_ending
from pytest_soclab.agents.command.line import CommandLine
from pytest_soclab.agents.protocol import Tools
from pytest_soclab.formats.task import Task

if TYPE_CHECKING:
    from pytest_soclab.agents.mcp.server import ToolServer


class CommandAgent:
    """Runs the user's program once for each episode.

    The lab may interrupt an agent's thread at any point, and more than once.

    So the program is started and cleared away on another thread, which nothing interrupts.
    """

    def __init__(self, line: CommandLine, server: "ToolServer", timeout: float) -> None:
        self.name = f"command:{line.label}"
        self._line = line
        self._server = server
        self._timeout = timeout
        self._threads = ThreadPoolExecutor()
        self._closed = False

    def __call__(self, task: Task, tools: Tools) -> Conclusive:
        abandoned = threading.Event()
        episode = None
        try:
            episode = self._threads.submit(self._run, task.briefing, tools, abandoned)
            return episode.result()
        finally:
            abandoned.set()
            while episode is not None and not episode.done():
                try:
                    wait([episode])
                except KeyboardInterrupt:
                    raise
                except BaseException:  # The timeout again. The program must be gone first.
                    continue

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown()
        self._server.close()

    def _run(self, prompt: str, tools: Tools, abandoned: threading.Event) -> Conclusive:
        # A lab that is not on the main thread cannot interrupt, so the time is kept here too.
        deadline = time.monotonic() + self._timeout

        def stop() -> bool:
            late = time.monotonic() > deadline
            return late or abandoned.is_set() or self._closed or access.raised is not None

        with self._server.serving(tools) as access:
            connection = {"SOCLAB_MCP_URL": self._server.url, "SOCLAB_MCP_TOKEN": access.token}
            with handover.mcp_config(connection) as config:
                ending = process.run(
                    self._line.filled(prompt=prompt, mcp_config=config),
                    handover.environment(prompt, config, connection),
                    self._line.folder,
                    stop,
                )
        record_ending(ending, tools, token=access.token)
        if access.raised is not None:
            raise access.raised
        return conclusion(ending, token=access.token)
