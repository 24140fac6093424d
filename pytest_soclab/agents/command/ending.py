"""From the way a program ended to its conclusion, or to an error in the program's own words."""

import json
import re
import signal
from dataclasses import dataclass
from typing import Any, NoReturn

from pytest_soclab.agents.command.process import KEPT_BYTES, Ending
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Conclusion

_QUOTED = 2000


@dataclass(frozen=True)
class Unprinted:
    """The program printed no conclusion. That is an error only if it did not call `finish`.

    The lab alone knows whether `finish` was called, since a tool map can give it other names.
    """

    error: SoclabError

    def model_dump(self, **_: object) -> NoReturn:
        raise self.error


Conclusive = dict[str, Any] | Unprinted


def conclusion(ending: Ending, *, token: str) -> Conclusive:
    if ending.status is None:
        fault = "did not finish within the timeout"
    elif ending.status < 0:
        fault = f"was ended by signal {-ending.status} ({signal.strsignal(-ending.status)})"
    elif ending.status:
        fault = f"exited with status {ending.status}"
    elif report := _last_line(ending.stdout):
        return report
    else:
        fault = (
            "gave no conclusion. It must call the tool 'finish', or print as its last line a JSON "
            "object with a status, verdict, evidence or summary"
        )
    said = _end_of(ending.stderr.decode(errors="replace").replace(token, "[credential]"))
    quote = f"Its stderr ends:\n{said}" if said else "Its stderr has nothing to quote."
    error = SoclabError(f"the agent's program {fault}. {quote}")
    if ending.status == 0:
        return Unprinted(error)
    raise error


def _last_line(stdout: bytes) -> dict[str, Any] | None:
    _, newline, line = stdout.rstrip().rpartition(b"\n")
    if not newline and len(stdout) >= KEPT_BYTES:
        return None
    try:
        report = json.loads(line)
    except (ValueError, RecursionError):
        return None
    # Every field has a default, so any line of a JSON log would pass for a claim of success.
    if isinstance(report, dict) and any(report.get(key) for key in Conclusion.known_keys()):
        return report
    return None


def _end_of(text: str) -> str:
    """The end of a text. A word is never cut, since half a key could not be masked."""
    text = text.strip()
    return text if len(text) <= _QUOTED else re.sub(r"^\S*\s*", "... ", text[-_QUOTED:], count=1)
