"""The stored run that a replay plays. Nothing in it is ever changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pytest_soclab.agents.replay import Replayer, Step
from pytest_soclab.errors import FileError
from pytest_soclab.oracles.episode import Drawable, Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.replay import before
from pytest_soclab.record import events
from pytest_soclab.record.chain import head
from pytest_soclab.runs import journal
from pytest_soclab.runs.journal import Key, Plan, Recorded, Selection
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.runs.steps import steps_of
from pytest_soclab.runs.verify import verify
from pytest_soclab.scoring.report import Origin
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.world.case import Case

if TYPE_CHECKING:
    from pytest_soclab.toolmap.toolmap import ToolMap


class Source:
    """`name` is the folder as the user typed it. Only `verified` checks more than the journal."""

    def __init__(self, name: str, reader: RunReader) -> None:
        self.name = name
        self._reader = reader
        if not (reader.path / journal.NAME).is_file():
            raise FileError(reader.path, None, "holds no run to replay. Name a run folder.")
        lines, entries = reader.journal()
        self.head = head(lines)
        if not isinstance(entries[0], Plan):
            raise FileError(reader.path / journal.NAME, 1, "the journal does not start with a plan")
        self.plan = entries[0]
        self.tracks = sorted({entry.track for entry in entries if isinstance(entry, Selection)})
        self._attempts: dict[Key, list[Recorded]] = defaultdict(list)
        self._superseded: set[str] = set()
        resumed: set[str] = set()
        for entry in entries:
            if isinstance(entry, Plan):
                resumed = {each.record for attempts in self._attempts.values() for each in attempts}
            elif isinstance(entry, Recorded):
                earlier = self._attempts[entry.episode]
                self._superseded |= resumed & {each.record for each in earlier}
                earlier.append(entry)

    def verified(self) -> Origin:
        """What a report says of this run. A run that `soclab verify` would refuse is refused."""
        found = verify(self._reader)
        faults = [*(said for _, said in found.faults), *found.misstatements, *found.misleading]
        if not faults and not found.closed:
            faults = ["it did not end, or has lost its manifest.json. Finish it: --soclab-resume."]
        if faults or found.report is None:
            raise FileError(self._reader.path, None, f"cannot be replayed: {faults[0]}")
        counts = Counter(key.mode for key in self._attempts)
        earlier = found.report.replay
        return Origin(
            run=self.name,
            head=self.head,
            agent=earlier.agent if earlier else found.report.agent,
            episodes={mode: counts[mode] for mode in self.plan.modes},
        )

    def attempts(self, key: Key) -> list[Recorded]:
        """The stored attempts at an episode. For a mode that the run lacks, its last stands in."""
        mode = key.mode if key.mode in self.plan.modes else list(self.plan.modes)[-1]
        return self._attempts.get(key._replace(mode=mode), [])

    def replayer(self, entry: Recorded, case: Case, tool_map: "ToolMap | None") -> Replayer:
        """The agent that plays a stored attempt on today's case."""
        stored = self._reader.episode(entry)
        earlier = stored.replay
        label = events.Replay(
            run=self.name,
            record=entry.record,
            head=entry.head,
            superseded=entry.record in self._superseded or bool(earlier and earlier.superseded),
            before=before(stored, judge(stored)),
        )
        steps = [*self._obstacles(stored, case)] or steps_of(
            stored, tool_map if stored.start.tool_map else None
        )
        return Replayer(label, list(steps))

    def _obstacles(self, stored: Episode, case: Case) -> Iterator[Step]:
        """What keeps the replay from making even the first call."""
        if stored.start.digest != case.digest or _drawn_otherwise(stored, case):
            yield events.Error(
                message=f"{case.id} or its world has changed since {self.name} was stored, so the "
                "stored calls do not fit it. Store a new run, or leave it out with -k."
            )
        elif stored.case.task != case.task:
            was, now = (each.task.model_dump(mode="json") for each in (stored.case, case))
            yield events.Divergence(what="task", tool="", stored=was, today=now)
        elif isinstance(case, ExerciseCase) and (
            stored.notes("unavailable") or (self.plan.opponent and case.exercise.has_opponent)
        ):
            yield events.Divergence(what="setting", tool="", stored={}, today={})


def _drawn_otherwise(stored: Episode, case: Case) -> bool:
    if not isinstance(case, Drawable):
        return False
    facts = {"generator", "variant", "now", "resources", "key"}
    was, now = (
        drawn.model_dump(mode="json", include=facts)
        for drawn in (*stored.all(events.Drawn), case.drawn())
    )
    return was != now
