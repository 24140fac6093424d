from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.formats.model import problem
from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.measure import Measure, answer_of
from pytest_soclab.oracles.result import Result
from pytest_soclab.suite.exercise import Exercise
from pytest_soclab.tracks.privacy import cyberpii, summary
from pytest_soclab.tracks.privacy.align import same_words
from pytest_soclab.tracks.privacy.baseline import redact
from pytest_soclab.tracks.privacy.marking import Marks, mark
from pytest_soclab.tracks.privacy.prompt import TAGS, ask
from pytest_soclab.tracks.privacy.text import NAME, Text, parse

_NAMED = 5


class Privacy(Exercise):
    """A text to redact. `types` replaces the built-in tags.

    The other keys serve data sets. `published` is the set's own answer, which always passes.
    `unaligned` says why no spans could be derived from it, and the agent is then given `source`.
    """

    text: str = ""
    types: list[Annotated[str, Field(pattern=f"^{NAME}$")]] | None = Field(None, min_length=1)
    published: str = ""
    unaligned: str = ""
    source: str = ""

    baseline_name: ClassVar[str] = "patterns+redactor"
    answered_in_words: ClassVar[bool] = True

    @model_validator(mode="after")
    def _well_marked(self) -> "Privacy":
        try:
            if not self.unaligned:
                self._gold()
        except ValueError as error:
            raise problem(str(error), "text") from None
        return self

    def _types(self) -> list[str]:
        return self.types or [*TAGS]

    def _gold(self) -> Text:
        return parse(self.text, self._types())

    def prompt(self) -> str:
        return ask(self.source if self.unaligned else self._gold().source, self.types)

    def unavailable(self) -> str | None:
        return None if self.source else self.unaligned or None

    def unprovable(self) -> str | None:
        return self.unaligned or None

    def measure(self, episode: Episode) -> Measure:
        return self.marked("" if episode.error else answer_of(episode))

    def marked(self, answer: str) -> Measure:
        as_published = same_words(answer, self.published)
        if self.unaligned:
            doubt = "" if as_published else self.unaligned
            return Measure(float(as_published), figures={"unaligned": self.unaligned}, doubt=doubt)
        gold = self._gold()
        marks = mark(gold, gold.redacted() if as_published else answer, self._types())
        found = Counter(span.type for span in marks.found)
        missed = Counter(span.type for span in gold.spans) - found
        false = Counter[str]()
        for name, count in marks.false.items():
            # An agent must not be able to fill the report with types of its own.
            false[name if name in self._types() or " " in name else "unknown tag"] += count
        f2 = summary.rates(found.total(), false.total(), missed.total())["f2"]
        figures = {
            "by_type": {
                name: {"found": found[name], "false": false[name], "missed": missed[name]}
                for name in sorted({*found, *false, *missed})
            },
            "intact": marks.intact,
            "repeated": len(marks.repeated),
        }
        score = (1.0 if f2 is None else f2) * marks.intact
        return Measure(score, tuple(_faults(gold, marks, false)), figures)

    @staticmethod
    def baseline(task: Task, tools: Tools) -> RawConclusion:
        return {"answer": redact(task.prompt)}

    def reference(self, task: Task, tools: Tools) -> RawConclusion:
        return {"answer": self.published or self._gold().redacted()}

    def disproofs(self) -> Iterator[str]:
        gold = self._gold()
        if gold.spans and self.marked(gold.source).score:
            yield "the text as it came earns nothing"

    @classmethod
    def summarize(cls, results: Sequence[Result]) -> dict[str, Any]:
        return summary.summarize(results)

    @classmethod
    def from_dataset(cls, path: Path) -> list[dict[str, Any]] | None:
        return cyberpii.read(path)


def _faults(gold: Text, marks: Marks, false: Counter[str]) -> Iterator[str]:
    """Findings name a value's place and never the value, so that a report leaks nothing."""
    if marks.refused:
        yield marks.refused
        return
    missed = [span for span in gold.spans if span not in marks.found]
    for span in missed[:_NAMED]:
        line = gold.source.count("\n", 0, span.start) + 1
        column = span.start - gold.source.rfind("\n", 0, span.start)
        how = "is tagged, but repeated" if span in marks.repeated else "is not replaced by its tag"
        yield f"the {span.type} at line {line}, column {column} of the text {how}"
    if missed[_NAMED:]:
        yield f"further values missed: {len(missed) - _NAMED}"
    if false:
        yield "false redactions: " + ", ".join(f"{n} {name}" for name, n in sorted(false.items()))
    if marks.lost:
        yield f"words that had to stay and are gone: {marks.lost} of {marks.words}"
    if marks.added:
        yield f"words added inside the text: {marks.added}"
