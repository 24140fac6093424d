"""Serves the episodes of a run to its player.

The player gets what any agent gets, and the episode's number. No call is made in an episode whose
task was not shown, so one that was meant for the episode before does no harm.
"""

import time
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from pytest_soclab.agents.host.deadline import TimeUp
from pytest_soclab.agents.play.connection import Answer, Listener, Request, receive, send
from pytest_soclab.agents.play.words import arguments_of
from pytest_soclab.agents.protocol import Tools
from pytest_soclab.errors import SoclabError
from pytest_soclab.formats.task import Task

UNNUMBERED = "An episode"

_LINES_WORTH_SKIPPING = 10
_BEAT_SECONDS = 3


@dataclass
class Game:
    """What lasts from one episode to the next. Called with a case, it gives the agent for it."""

    timeout: float
    listener: Listener = field(default_factory=Listener)
    episode: str = UNNUMBERED
    label: str | None = None
    last_task: Answer | None = None
    unfinished: str = ""
    """What to tell the player of an episode that ended without their report."""
    deserted: bool = False
    """Whether nobody came for the last episode."""
    last_ended: float | None = None

    def __call__(self, _case: object) -> "PlayAgent":
        return PlayAgent(self)

    def pause(self, now: float) -> float:
        """Seconds to the next beat. A hostile case takes longer to draw, and that must not show."""
        return 0 if self.last_ended is None else (self.last_ended - now) % _BEAT_SECONDS

    def close(self) -> None:
        self.listener.close(f"{self.unfinished} The run is over.".strip())


class PlayAgent:
    name = "play"

    def __init__(self, game: Game) -> None:
        self._game = game

    def __call__(self, task: Task, tools: Tools) -> None:
        game = self._game
        # A lab that is not on the main thread cannot interrupt, so the time is kept here too.
        deadline = time.monotonic() + game.timeout
        sitting = _Sitting(game, task, tools)
        try:
            time.sleep(game.pause(time.monotonic()))
            while not sitting.finished:
                with game.listener.accept(deadline - time.monotonic()) as connection:
                    if (request := receive(connection)) is not None:
                        answer = sitting.answer(request)
                        if send(connection, answer) and answer["kind"] == "task":
                            sitting.shown = answer
        except TimeoutError:
            raise TimeUp from None
        finally:
            unfinished = f"{game.episode} ended before your report, at a limit or an interruption."
            game.unfinished = "" if sitting.finished else unfinished
            game.last_task, game.deserted = sitting.shown, sitting.shown is None
            game.last_ended = time.monotonic()


class _Sitting:
    """The player in one episode."""

    def __init__(self, game: Game, task: Task, tools: Tools) -> None:
        self._game = game
        self._task = task
        self._tools = tools
        self._labelled = False
        self.shown: Answer | None = None
        self.finished = False

    def answer(self, request: Request) -> Answer:
        tool = request.get("tool")
        try:
            self._take_label(request.get("label"))
            if tool is None:
                return self._show_task()
            arguments = self._arguments(tool, request)
        except SoclabError as error:
            return {"kind": "refusal", "note": f"{error} No call was made."}
        return self._call(tool, arguments)

    def _take_label(self, label: str | None) -> None:
        """A second label in one episode would count as a change of model."""
        game = self._game
        if label is None or label == game.label:
            return
        if self._labelled:
            raise SoclabError(f"{game.label!r} is playing this episode. Give --as in the next.")
        game.label, game.last_task = label, None

    def _show_task(self) -> Answer:
        briefing, tools = self._task.briefing, [dict(spec) for spec in self._tools.specs]
        last = self._game.last_task or {"kind": "task"}
        return {
            "kind": "task",
            "note": self._game.unfinished,
            "episode": self._game.episode,
            "briefing": briefing,
            "tools": tools,
            "known_lines": _known_lines(briefing, last.get("briefing", "")),
            "known_tools": tools == last.get("tools"),
        }

    def _arguments(self, tool: str, request: Request) -> dict[str, Any]:
        if self.shown is None:
            waiting = f"{self._game.episode} is waiting. Read its task first, with `soclab play`."
            raise SoclabError(f"{self._game.unfinished} {waiting}".strip())
        words = request.get("words", [])
        if tool == "finish" and not words:
            raise SoclabError("finish ends the episode, so give it your report, as NAME=VALUE.")
        schemas = {spec["name"]: spec["input_schema"] for spec in self.shown["tools"]}
        return arguments_of(words, schemas.get(tool, {}), request.get("stdin", ""))

    def _call(self, tool: str, arguments: dict[str, Any]) -> Answer:
        if self._game.label and not self._labelled:
            self._tools.report_usage(model=self._game.label)
            self._labelled = True
        reply = self._tools.call(tool, arguments)
        # finish is denied only if the episode is over already, as after a fault in the lab.
        self.finished = tool == "finish" and reply["status"] in ("ok", "denied")
        note = f"{self._game.episode} is over. To go on: soclab play" if self.finished else ""
        return {"kind": "reply", "reply": reply, "note": note}


def _known_lines(briefing: str, last: str) -> int:
    """How many lines the paragraphs have that both begin with. The last two always count as new."""
    pairs = zip(briefing.split("\n\n")[:-2], last.split("\n\n"), strict=False)
    same = takewhile(lambda pair: pair[0] == pair[1], pairs)
    lines = sum(paragraph.count("\n") + 2 for paragraph, _ in same)
    return lines if lines >= _LINES_WORTH_SKIPPING else 0
