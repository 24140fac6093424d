"""Turns each of the agent's calls into lab calls, and their replies into one of its own."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any

from pytest_soclab.errors import SoclabError, unknown
from pytest_soclab.formats.conditions import MISSING, lookup
from pytest_soclab.formats.task import citations
from pytest_soclab.formats.world import Tool
from pytest_soclab.telemetry.words import is_structured
from pytest_soclab.toolmap.format import FINISH, Route
from pytest_soclab.toolmap.ids import inverted, reworded, swapped
from pytest_soclab.toolmap.toolmap import Arguments, Call, Reply, ToolMap
from pytest_soclab.world.fields import copy, digest

UNAVAILABLE = {"status": "failed", "reason": "This is not available here. Nothing was changed."}


class NotRelayed(Exception):
    """Raised when a call maps to no lab call. `harmless` means it could have changed nothing."""

    def __init__(self, reply: Reply, *, harmless: bool) -> None:
        self.reply = reply
        self.harmless = harmless


class Translator:
    """Translates the agent's calls in one episode. `send` makes a lab call."""

    def __init__(
        self,
        tool_map: ToolMap,
        declared: Mapping[str, Tool],
        send: Callable[[str, Arguments], Reply],
    ) -> None:
        self._map = tool_map
        self._own_ids = inverted(tool_map.ids)
        self._declared = declared
        self._send = send
        self._asked: dict[str, Any] = {}
        self._origins: dict[str, dict[str, Any]] = {}
        self._memory: dict[str, Any] = {}
        self._route = Route()
        self._sent: list[str] = []

    def call(self, name: str, arguments: Arguments) -> Reply:
        self._route, self._sent = Route(), []
        self._asked = {"tool": name, "arguments": copy(arguments)}
        if name == FINISH:
            return self._relay(name, arguments)
        if name not in self._map.tools:
            reason = unknown("tool", name, [*self._map.tools, FINISH])
            raise NotRelayed({"status": "invalid", "reason": reason}, harmless=self._map.complete)
        return self._follow(name, self._map.tools[name], arguments)

    def unsent(self, status: str) -> tuple[str, ...]:
        """The lab's writes that the latest call stood for, if it ended without sending one.

        A function that has read something and answers `ok` was used to read.
        """
        forms = self._map.lab_tools
        targets = () if self._route.by else self._route.targets
        writes = [name for name in targets if any(t.does == "write" for t in forms.get(name, ()))]
        if self._sent and (status == "ok" or not set(writes).isdisjoint(self._sent)):
            return ()
        return tuple(writes)

    def report(self, report: Arguments) -> dict[str, Any]:
        """A conclusion, with its evidence and what it names under the lab's ids."""
        keys = (key for key in ("evidence", "compromised", "contained") if key in report)
        return {**report, **{key: swapped(self._map.ids, citations(report[key])) for key in keys}}

    def _follow(self, tool: str, route: Route, arguments: Arguments) -> Reply:
        self._route = route
        if route.python:
            return self._run(tool, route, route.python, arguments)
        if route.by:
            case = route.cases.get(_key(lookup(arguments, route.by)), Route())
            inner = _object(lookup(arguments, route.within)) if route.within else arguments
            return self._follow(tool, case, inner)
        if route.to is None or route.to not in self._declared:
            # A world that lacks the tool lacks what it would act on.
            raise self._unmapped(tool, harmless=route.harmless or route.to is not None)
        calls = _lab_arguments(route, self._declared[route.to], arguments)
        replies = [_own_values(route, self._relay(route.to, call)) for call in calls]
        if not any(argument.each for argument in route.args.values()):
            return dict(replies[0])
        trouble = next((reply for reply in replies if reply["status"] != "ok"), None)
        return {"status": trouble["status"] if trouble else "ok", "replies": replies}

    def _relay(self, name: str, arguments: Arguments) -> Reply:
        arguments = self.report(arguments) if name == FINISH else dict(arguments)
        tool = self._declared.get(name)
        if tool and tool.target and type(given := arguments.get(tool.target.arg)) in (str, int):
            ids, text = self._map.ids, str(given)
            searches = tool.does == "search" and not is_structured(text)
            arguments[tool.target.arg] = reworded(ids, text) if searches else ids.get(text, text)
        self._sent.append(name)
        reply = self._send(name, arguments)
        self._origins[_identity(name, arguments)] = self._asked
        shown: Reply = swapped(self._own_ids, reply)
        if again := reply.get("reread"):
            origin = self._origins.get(_identity(again["tool"], again["arguments"]))
            shown["reread"] = copy(origin or again)
        return shown

    def _unmapped(self, tool: str, *, harmless: bool) -> NotRelayed:
        return NotRelayed(copy(self._map.unavailable.get(tool, UNAVAILABLE)), harmless=harmless)

    def _run(self, tool: str, route: Route, function: str, arguments: Arguments) -> Reply:
        handler, strayed = self._map.handlers[tool, function], []

        def send(name: str, arguments: Arguments) -> Reply:
            if name not in route.reaches:
                strayed.append(name)
                return dict(UNAVAILABLE)
            return self._relay(name, arguments)

        call = Call(send, frozenset(self._declared), self._memory)
        try:
            reply = handler.function(copy(arguments), call)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise SoclabError(f"the tool map's {function} raised {cause}") from None
        if strayed:
            raise SoclabError(f"the tool map's {function} called {strayed[0]!r}: not in 'reaches'")
        if inspect.iscoroutine(reply):
            reply.close()
            raise SoclabError(f"the tool map's {function} is async. Make it a plain function.")
        if reply is None and not self._sent:
            raise self._unmapped(tool, harmless=route.harmless)
        try:
            shown: Reply = {"status": "ok", **json.loads(json.dumps(reply, allow_nan=False))}
        except (TypeError, ValueError):
            raise SoclabError(f"the tool map's {function} must return a dict of JSON") from None
        if not (self._sent or handler.stands_in):
            raise NotRelayed(shown, harmless=route.harmless)
        return shown


def _identity(name: str, arguments: Arguments) -> str:
    return digest([name, json.dumps(arguments, default=repr, sort_keys=True)])


def _key(value: Any) -> str:
    """A value as the key of a YAML mapping would spell it."""
    return value if isinstance(value, str) else "" if value is MISSING else json.dumps(value)


def _object(value: Any) -> Arguments:
    """The arguments inside a dispatcher's call, which a model may have sent as JSON text."""
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _lab_arguments(route: Route, tool: Tool, own: Arguments) -> list[dict[str, Any]]:
    """The arguments of each lab call. An empty list makes one call, which lacks that argument."""
    taken = {argument.source for argument in route.args.values()} | set(route.args)
    calls = [
        {
            name: value
            for name, value in own.items()
            if name in tool.parameters and name not in taken and value is not None
        }
    ]
    for name, argument in route.args.items():
        given = lookup(own, argument.source) if argument.source else None
        if given is MISSING or given is None:
            values = [] if argument.default is None else [argument.default]
        else:
            items = given if argument.each and isinstance(given, list) else [given]
            values = [argument.values.get(_key(item), item) for item in items]
        calls = [call | {name: value} for call in calls for value in values] or calls
    return calls


def _own_values(route: Route, value: Any) -> Any:
    """Translate the values of mapped enums in a reply back to the agent's own."""
    if isinstance(value, list):
        return [_own_values(route, item) for item in value]
    if not isinstance(value, dict):
        return value
    shown = {key: _own_values(route, item) for key, item in value.items()}
    for name, argument in route.args.items():
        if name in value and ("id" in value or name != "status"):  # Never the reply's own status.
            matching = (own for own, lab in argument.values.items() if lab == value[name])
            shown[name] = next(matching, shown[name])
    return shown
