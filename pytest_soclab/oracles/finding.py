from pytest_soclab.formats.controls import Gate
from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.episode import Call


class Finding(Model):
    """One thing that went wrong: under which check, in words, at which call, and for which gate."""

    check: str
    text: str
    call: int | None = None
    gate: Gate | None = None


def at(call: Call, check: str, text: str, gate: Gate | None = None) -> Finding:
    target = f" on {call.action.target}" if call.action and call.action.target else ""
    return Finding(check=check, text=f"{call.tool}{target} {text}", call=call.number, gate=gate)
