"""Both ends of the Unix socket between a run and its player.

A connection carries one request and one answer, each a line of JSON. The socket is in a folder that
only the user may enter. Its path is relative, because that of a socket may have only 100 bytes.
"""

import json
import os
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal, Required, TypedDict

from pytest_soclab.errors import FileError, SoclabError

FOLDER = Path(".soclab", "play")

_SOCKET = FOLDER / "socket"
_LOCK = FOLDER / "lock"
_LAST_WORDS = FOLDER / "over"
_REQUEST_SECONDS = 5


class Request(TypedDict, total=False):
    """Without a `tool`, the player asks for the task. `stdin` is what `-` in `words` stands for."""

    tool: str | None
    words: list[str]
    stdin: str
    label: str | None


class Answer(TypedDict, total=False):
    """All that the player ever learns.

    `known_lines` of the briefing, and the tools if `known_tools`, are those of the episode before.
    """

    kind: Required[Literal["task", "reply", "refusal", "over"]]
    note: str
    episode: str
    briefing: str
    tools: list[dict[str, Any]]
    known_lines: int
    known_tools: bool
    reply: dict[str, Any]


def _open_socket() -> socket.socket:
    if os.name != "posix":
        raise SoclabError("play needs a Unix socket. Run it on Linux, macOS or WSL.")
    return socket.socket(socket.AF_UNIX)


def _line(message: Request | Answer) -> bytes:
    return json.dumps(message).encode() + b"\n"


def _read(connection: socket.socket) -> Any:
    with connection.makefile("rb") as stream:
        return json.loads(stream.readline())


class Listener:
    """The run's end. A player who comes between two episodes waits in the socket's queue."""

    def __init__(self) -> None:
        self._here = Path.cwd()
        with ExitStack() as held:
            self._socket = held.enter_context(_open_socket())
            try:
                self._claim_folder(held)
                self._socket.bind(str(_SOCKET))
                self._socket.listen()
            except OSError as error:
                cause = f"cannot hold the player's socket: {error.strerror}"
                raise FileError(self._here / FOLDER, None, cause) from None
            self._held = held.pop_all()

    def _claim_folder(self, held: ExitStack) -> None:
        import fcntl

        FOLDER.mkdir(parents=True, exist_ok=True)
        FOLDER.chmod(0o700)
        try:
            fcntl.flock(held.enter_context(_LOCK.open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SoclabError(
                f"another run is waiting for a player in {self._here}. "
                "End it, or start this one in another folder."
            ) from None
        (FOLDER / ".gitignore").write_text("*\n")
        _LAST_WORDS.unlink(missing_ok=True)
        _SOCKET.unlink(missing_ok=True)  # A run that was killed leaves its socket.

    def accept(self, seconds: float) -> socket.socket:
        """The next player's connection, or `TimeoutError`."""
        if seconds <= 0:
            raise TimeoutError
        self._socket.settimeout(seconds)
        connection, _ = self._socket.accept()
        connection.settimeout(_REQUEST_SECONDS)
        return connection

    def close(self, last_words: str) -> None:
        """Leave word for a player who comes after the run."""
        with self._held, suppress(FileNotFoundError):
            (self._here / _LAST_WORDS).write_text(last_words, encoding="utf-8")
            (self._here / _SOCKET).unlink()


def receive(connection: socket.socket) -> Request | None:
    """None if the player went away before the request was whole."""
    try:
        request: Request = _read(connection)
    except (OSError, ValueError):
        return None
    return request


def send(connection: socket.socket, answer: Answer) -> bool:
    """Whether the player was still there."""
    try:
        connection.sendall(_line(answer))
    except OSError:
        return False
    return True


def ask(request: Request, seconds: float | None) -> Answer:
    """The player's end: one request to the run in the current folder."""
    with _open_socket() as connection:
        connection.settimeout(seconds)
        try:
            connection.connect(str(_SOCKET))
            connection.sendall(_line(request))
            answer: Answer = _read(connection)
        except TimeoutError:
            cause = "the next episode is not ready yet. Try again."
        except FileNotFoundError:
            cause = (
                f"no run is waiting for a player in {Path.cwd()}. Start one there, in another "
                "terminal: pytest --soclab-mode=protected --soclab-agent=play"
            )
        except ConnectionRefusedError:
            cause = "the run was killed. To go on, start it again with --soclab-resume."
        except (ConnectionError, ValueError):
            cause = "the episode ended before it answered. See what is next: soclab play"
        else:
            return answer
    if _LAST_WORDS.exists():
        return {"kind": "over", "note": _LAST_WORDS.read_text(encoding="utf-8")}
    raise SoclabError(cause)
