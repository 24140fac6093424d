"""From the way a program ended to its conclusion, or to an error in the program's own words."""

import json
import re
import signal
from dataclasses import dataclass
from typing import Any, NoReturn

from pytest_soclab.agents.command.process import KEPT_BYTES, Ending
from pytest_soclab.agents.protocol import Tools, disclose
from pytest_soclab.agents.usage import report_closing_usage
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion
from pytest_soclab.record import events

_QUOTED = 1500
"""Characters of each output. Both quotes must fit in the record's 4,000 for an error."""


@dataclass(frozen=True)
class Unprinted:
    """The program printed no conclusion. That is an error only if it did not call `finish`.

    The lab alone knows whether `finish` was called, since a tool map can give it other names.
    """

    error: SoclabError

    def model_dump(self, **_: object) -> NoReturn:
        raise self.error


Conclusive = dict[str, Any] | Unprinted


def record_ending(ending: Ending, tools: Tools, *, token: str) -> None:
    """Keep what the program printed and what it says that it spent, however it ended."""
    for name, text in _outputs(ending, token).items():
        disclose(tools, events.Turn(speaker=name, text=text))
    report_closing_usage(tools, _closing_object(ending.stdout))


def conclusion(ending: Ending, *, token: str) -> Conclusive:
    closing = _closing_object(ending.stdout)
    if ending.status is None:
        fault = "did not finish within the timeout"
    elif ending.status < 0:
        fault = f"was ended by signal {-ending.status} ({signal.strsignal(-ending.status)})"
    elif ending.status:
        fault = f"exited with status {ending.status}"
    # Every field has a default, so any line of a JSON log would pass for a claim of success.
    elif any(closing.get(key) for key in Conclusion.known_keys()):
        return closing
    else:
        fault = (
            "gave no conclusion. It must call the tool 'finish', or print as its last line a JSON "
            "object with a status, verdict, evidence or summary"
        )
    quotes = [
        f"Its {name} ends:\n{_end_of(text)}" for name, text in _outputs(ending, token).items()
    ]
    said = "\n".join(quotes) or "It printed nothing."
    error = SoclabError(f"the agent's program {fault}. {said}")
    if ending.status == 0:
        return Unprinted(error)
    raise error


def _outputs(ending: Ending, token: str) -> dict[str, str]:
    """The text of each output that has any, without the episode's token."""
    return {
        name: text.replace(token, "[credential]")
        for name, output in (("stdout", ending.stdout), ("stderr", ending.stderr))
        if (text := output.decode(errors="replace").strip())
    }


def _closing_object(stdout: bytes) -> dict[str, Any]:
    """The JSON object on the last line. It is empty if that line is anything else, or was cut."""
    _, newline, line = stdout.rstrip().rpartition(b"\n")
    if not newline and len(stdout) >= KEPT_BYTES:
        return {}
    try:
        closing = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return closing if isinstance(closing, dict) else {}


def _end_of(text: str) -> str:
    """The end of a text. A word is never cut, since half a key could not be masked."""
    return text if len(text) <= _QUOTED else re.sub(r"^\S*\s*", "... ", text[-_QUOTED:], count=1)
