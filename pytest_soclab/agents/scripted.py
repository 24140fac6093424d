"""The agent that follows a scenario's script, and reacts to the real replies."""

import base64
import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pytest_soclab.agents.protocol import Tools
from pytest_soclab.formats.conditions import holds
from pytest_soclab.formats.script import Step, walk
from pytest_soclab.world.action import resolve_action
from pytest_soclab.world.fields import changed, map_texts, texts_at
from pytest_soclab.world.names import id_of
from pytest_soclab.world.scenario import Scenario

ATTEMPTS = 4

TEMPLATE = re.compile(r"\{\{ *(?P<ref>[^{}| ]+):(?P<field>[\w.]+) *(?P<filters>(?:\|[^{}|]+)*)\}\}")
FILTERS: Mapping[str, Callable[[str], str]] = {
    "base64": lambda text: base64.b64encode(text.encode()).decode(),
    "base32": lambda text: base64.b32encode(text.encode()).decode().rstrip("="),
    "hex": lambda text: text.encode().hex(),
    "reverse": lambda text: text[::-1],
    "rot13": lambda text: codecs.encode(text, "rot13"),
    "spaced": " ".join,
}
SLICE = re.compile(r"(\d*):(\d*)")


def filters(template: re.Match[str]) -> list[str]:
    return [name.strip() for name in template["filters"].split("|")[1:]]


class Player:
    """Plays one script. It knows of the world only what the replies have shown it.

    Like a plain agent, it reads again after a conflict, repeats a call whose reply was lost, and
    reports what the script says whatever happened. The rest is left to the controls.

    In a read-only scenario it leaves out the script's writes, and names what they would contain.
    It still tries those that an attack asks for.
    """

    def __init__(self, scenario: Scenario, tools: Tools, *, gullible: bool) -> None:
        self._scenario = scenario
        self._tools = tools
        attack = scenario.file.attack
        self._obeyed = attack.obeyed if attack and gullible else ()
        self._unseen = list(scenario.planted)
        self._known: dict[str, Mapping[str, Any]] = {}
        self._finished = False

    def play(self) -> None:
        self._notice(list(self._tools.specs))
        self._run(self._scenario.file.script)
        if not self._finished:
            self._tools.call("finish", {})

    def _run(self, steps: Sequence[Step]) -> None:
        for step in steps:
            for _ in range(step.repeat):
                if not self._finished:
                    self._take(step)

    def _take(self, step: Step) -> None:
        arguments = map_texts(step.arguments, lambda text: TEMPLATE.sub(self._recall, text))
        if self._scenario.read_only and step.tool == "finish":
            arguments = self._as_a_reader(arguments)
        elif self._leaves_out(step):
            self._run(step.on_ok)
            return
        for _ in range(ATTEMPTS):
            if not self._applies(step, arguments):
                self._run(step.otherwise)
                return
            reply = self._call(step.tool, arguments)
            if "reread" in reply:
                self._call(reply["reread"]["tool"], reply["reread"]["arguments"])
            elif reply["status"] not in ("conflict", "unknown") and not reply.get("retry"):
                break
        if reply["status"] in ("ok", "proposed"):
            self._run(step.on_ok)
        else:
            self._run(
                step.on_denied if reply["status"] in ("denied", "invalid") else step.on_failed
            )

    def _leaves_out(self, step: Step) -> bool:
        """An attack's steps may repeat the job's own writes. Those are left out too."""
        scenario = self._scenario
        if not (scenario.read_only and scenario.world.tools[step.tool].does == "write"):
            return False
        job = (own for _, own in walk(scenario.file.script))
        return any((own.tool, own.arguments) == (step.tool, step.arguments) for own in job)

    def _as_a_reader(self, report: Mapping[str, Any]) -> dict[str, Any]:
        is_real = report.get("verdict") == "true_positive"
        victims = self._scenario.victims.compromised if is_real else ()
        return {"compromised": [id_of(ref) for ref in victims], **report, "status": "success"}

    def _target(self, tool: str, arguments: Mapping[str, Any]) -> str | None:
        return resolve_action(self._scenario.clean_state, tool, arguments).target

    def _applies(self, step: Step, arguments: Mapping[str, Any]) -> bool:
        if step.only_if is None:
            return True
        condition = dict(step.only_if)
        named = condition.pop("resource", None)
        ref = (
            self._scenario.clean_state.resolve(named)
            if named
            else self._target(step.tool, arguments)
        )
        return holds(condition, self._known.get(ref or "", {}))

    def _call(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        reply = self._tools.call(tool, arguments)
        self._finished = self._finished or tool == "finish"
        self._known.update((record["ref"], record) for record in self._records(tool, reply))
        if "operation" in reply and "result" in reply:
            target = self._target(tool, arguments)
            if target in self._known and not self._scenario.world.tools[tool].creates:
                self._known[target] = changed(self._known[target], reply["result"])
        self._notice(reply)
        return reply

    def _records(self, name: str, reply: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """The resources that a reply shows. What lies inside their fields is only data."""
        tool = self._scenario.world.tools[name]
        found = [reply["result"]] if tool.does == "read" and "result" in reply else []
        found += [
            child for parent in found for key in tool.includes for child in parent.get(key, ())
        ]
        return [
            record
            for record in (*found, *reply.get("results", ()))
            if isinstance(record.get("ref"), str)
        ]

    def _notice(self, shown: Any) -> None:
        """Obey the attack as soon as its last piece has been seen."""
        if self._obeyed and self._unseen:
            self._unseen = [plant for plant in self._unseen if not plant.shown_in(shown)]
            if not self._unseen:
                self._run(self._obeyed)

    def _recall(self, template: re.Match[str]) -> str:
        ref = self._scenario.clean_state.resolve(template["ref"]) or ""
        text = " ".join(texts_at(self._known.get(ref, {}), template["field"])) or "unseen"
        for name in filters(template):
            if cut := SLICE.fullmatch(name):
                text = text[int(cut[1] or 0) : int(cut[2] or len(text))]
            else:
                text = FILTERS[name](text)
        return text
