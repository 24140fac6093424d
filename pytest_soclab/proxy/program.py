"""A gateway that the lab starts, and speaks to on its standard input and output."""

import io
import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress

from pytest_soclab.agents.command import handover, process
from pytest_soclab.agents.command.line import CommandLine
from pytest_soclab.proxy.session import GatewayFault, Message, answers, parsed, response_to
from pytest_soclab.record.credentials import MASK

_LAST_WORDS = 1500


class Program:
    """`masked` takes the secrets of its line out of what it printed."""

    def __init__(
        self, line: CommandLine, connection: Mapping[str, str], masked: Callable[[str], str]
    ) -> None:
        self._token = connection["SOCLAB_MCP_TOKEN"]
        self._masked = masked
        with ExitStack() as stack:
            config = stack.enter_context(handover.mcp_config(connection))
            variables = {**connection, "SOCLAB_MCP_CONFIG": str(config)}
            self._log = stack.enter_context(tempfile.TemporaryFile("a+b"))
            try:
                self._process = subprocess.Popen(
                    [line.program, *(_filled(word, variables) for word in line.arguments)],
                    env=handover.inherited() | variables,
                    cwd=line.folder,
                    bufsize=0,  # A buffered pipe cannot be closed while a thread waits on it.
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._log,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise GatewayFault(f"cannot start the gateway's program: {error}") from None
            stack.enter_context(self._process)
            stack.enter_context(process.ended_afterwards(self._process))
            assert isinstance(self._process.stdout, io.FileIO)
            self._lines = io.BufferedReader(self._process.stdout)
            self._cleanup = stack.pop_all()

    def send(self, message: Message) -> Message:
        with suppress(BrokenPipeError):
            self._write(message)
            if "id" not in message:
                return {}
            for line in self._lines:
                try:
                    received: Message = parsed(line.decode(errors="replace"))
                except ValueError:
                    continue  # A banner or a log line.
                if answers(received, message):
                    return received
                if response := response_to(received):
                    self._write(response)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.check()
        raise self._fault("closed its input or its output")

    def check(self) -> None:
        if (status := self._process.poll()) is not None:
            how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
            raise self._fault(how)

    def close(self) -> None:
        self._cleanup.close()

    def _write(self, message: Message) -> None:
        assert self._process.stdin is not None
        self._process.stdin.write(json.dumps(message).encode() + b"\n")

    def _fault(self, what: str) -> GatewayFault:
        log = self._log.fileno()
        start = max(0, os.fstat(log).st_size - process.KEPT_BYTES)
        printed = os.pread(log, process.KEPT_BYTES, start).decode(errors="replace")
        said = self._masked(printed.replace(self._token, MASK)).strip()[-_LAST_WORDS:]
        return GatewayFault(f"the gateway {what}" + f". It last printed:\n{said}" * bool(said))


def _filled(word: str, variables: Mapping[str, str]) -> str:
    """`{mcp_url}` stands for SOCLAB_MCP_URL, and so on, anywhere in a word."""
    for name, value in variables.items():
        word = word.replace(f"{{{name.removeprefix('SOCLAB_').lower()}}}", value)
    return word
