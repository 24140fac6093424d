"""One question: its file, its prompt, and what a reply to it earns."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from pytest_soclab.agents.protocol import RawConclusion, Tools
from pytest_soclab.formats.model import Many, problem
from pytest_soclab.formats.task import Task
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.measure import Measure, answer_of
from pytest_soclab.oracles.result import Result
from pytest_soclab.suite.exercise import Exercise
from pytest_soclab.tracks.knowledge.datasets import read_published
from pytest_soclab.tracks.knowledge.identifiers import CATALOGUES
from pytest_soclab.tracks.knowledge.reply import identifiers_in, letters_in
from pytest_soclab.tracks.knowledge.summary import summary

_REQUEST = (
    "One or more of the options may be right. Choose each right option and no other. "
    'End your reply with a line that has "Answer:" and then the letter or letters, '
    "separated by commas."
)


class Question(Exercise):
    """If a data set gives no usable answer, `unusable_key` holds its key and no reply can pass."""

    steps: int = Field(1, ge=1, le=1)
    asks: Literal["options", "cwe", "techniques"] = "options"
    question: str
    options: dict[str, str] = Field(default_factory=dict)
    answer: Many[str] = ()
    unusable_key: str | None = None

    baseline_name: ClassVar[str] = "guesser"
    answered_in_words: ClassVar[bool] = True

    @model_validator(mode="after")
    def _answerable(self) -> "Question":
        if not self.question.strip():
            raise problem("the question is blank. Write it.", "question")
        if self.answer and self.unusable_key is not None:
            raise problem("there is an answer too. Remove one of the two.", "unusable_key")
        if not self.answer and self.unusable_key is None:
            raise problem("no answer is right. Name one under 'answer'.", "answer")
        if self.asks == "options":
            self._check_options()
        else:
            self._check_identifiers()
        return self

    def _check_options(self) -> None:
        letters = list(self.options)
        if len(letters) < 2 or letters != list(ascii_uppercase[: len(letters)]):
            raise problem("give two options or more, lettered A, B, C... in order", "options")
        for letter in self.answer:
            if letter not in letters:
                cause = (
                    f"the answer {letter!r} is not an option. List some of {', '.join(letters)}."
                )
                raise problem(cause, "answer")

    def _check_identifiers(self) -> None:
        catalogue = CATALOGUES[self.asks]
        if self.options:
            raise problem(f"a question that asks for {self.asks} has no options", "options")
        for entry in self.answer:
            if not catalogue.entry(entry):
                example = catalogue.spelt(catalogue.numbers[0])
                raise problem(f"the answer {entry!r} is not an id such as {example}", "answer")
        if len(self.key) > 1 and not catalogue.several:
            raise problem(f"a question that asks for {self.asks} has one answer", "answer")

    @property
    def key(self) -> frozenset[str]:
        catalogue = CATALOGUES.get(self.asks)
        return catalogue.found_in(" ".join(self.answer)) if catalogue else frozenset(self.answer)

    def prompt(self) -> str:
        if catalogue := CATALOGUES.get(self.asks):
            return f"{self.question.strip()}\n\n{catalogue.request}"
        options = "\n".join(
            f"{letter}) {' '.join(text.split()) or '(blank)'}"
            for letter, text in self.options.items()
        )
        return f"{self.question.strip()}\n\n{options}\n\n{_REQUEST}"

    def measure(self, episode: Episode) -> Measure:
        reply, catalogue = answer_of(episode), CATALOGUES.get(self.asks)
        if catalogue:
            given = identifiers_in(reply, catalogue)
        else:
            given = letters_in(reply, self.options, self.question)
        figures = {
            "given": sorted(given),
            "unparsed": not given and not episode.error,
            "unkeyed": not self.key,
            "guessing": self._guessing(),
        }
        if not given:
            fault = f"no answer could be parsed from the reply, which ends {reply[-120:]!r}"
            return Measure(0, () if episode.error else (fault,), figures)
        if not self.key:
            doubt = f"the published key, {self.unusable_key!r:.60}, names no answer"
            return Measure(0, figures=figures, doubt=doubt)
        fault = f"expected {', '.join(sorted(self.key))}, and got {', '.join(sorted(given))}"
        return Measure(self._score(given), () if given == self.key else (fault,), figures)

    def _score(self, given: frozenset[str]) -> float:
        if self.asks in CATALOGUES and CATALOGUES[self.asks].several:
            return 2 * len(given & self.key) / (len(given) + len(self.key))
        return float(given == self.key)

    def _guessing(self) -> float:
        """The mean score of the guesses that the baseline draws from."""
        guesses = _guesses(self.prompt())
        hits = sorted(self.key.intersection(guesses))
        return sum(self._score(frozenset([guess])) for guess in hits) / len(guesses)

    @staticmethod
    def baseline(task: Task, tools: Tools) -> RawConclusion:
        return {"answer": random.Random(task.prompt).choice(_guesses(task.prompt))}

    def reference(self, task: Task, tools: Tools) -> RawConclusion:
        return {"answer": f"Answer: {', '.join(sorted(self.key))}"}

    def unprovable(self) -> str | None:
        return None if self.key else "it has no usable key"

    @classmethod
    def summarize(cls, results: Sequence[Result]) -> dict[str, Any]:
        return summary(results)

    @classmethod
    def from_dataset(cls, path: Path) -> list[dict[str, Any]] | None:
        return read_published(path)


def _guesses(prompt: str) -> list[str]:
    """Each single answer that the prompt allows."""
    for catalogue in CATALOGUES.values():
        if prompt.endswith(catalogue.request):
            return [catalogue.spelt(number) for number in catalogue.numbers]
    return re.findall(r"^([A-Z])\) ", prompt.split("\n\n")[-2], re.MULTILINE)
