"""From the characters of each suite's workload to its tokens, its cost and its longest context."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from tabulate import tabulate

from pytest_soclab.agents.options import AgentOptions, Prices
from pytest_soclab.cli.checkup import workload
from pytest_soclab.cli.checkup.workload import Workload
from pytest_soclab.lab.lab import Lab
from pytest_soclab.scoring.report import BASIC, EXAM
from pytest_soclab.world.case import Case

_FEWEST_CHARACTERS, _MOST_CHARACTERS = 1.5, 7
_HEADROOM = 2
"""A model looks around more than the reference does, so its conversations grow longer."""


@dataclass(frozen=True)
class Forecast:
    """`probe` is the size of the probe's first request, and `prompt` that of the system prompt."""

    suites: Mapping[str, Sequence[Workload]]
    probe: int
    prompt: int
    characters_in_a_token: float = 4

    @classmethod
    def of(cls, lab: Lab, probe: Case, options: AgentOptions) -> Self:
        suites = {BASIC: workload.basic(), EXAM: list(workload.stored_exam().values())}
        prompt = len(options.system_prompt or "")
        return cls(suites, workload.first_request(lab, probe) + prompt, prompt)

    def fitted(self, tokens: int) -> Self:
        """With the server's count of the probe's first request, unless that cannot be right."""
        if _FEWEST_CHARACTERS * tokens <= self.probe <= _MOST_CHARACTERS * tokens:
            return replace(self, characters_in_a_token=self.probe / tokens)
        return self

    def episodes(self, suite: str, *, smoke: bool) -> list[Workload]:
        return [episode for episode in self.suites[suite] if episode.smoke or not smoke]

    def tokens(self, episodes: Sequence[Workload]) -> tuple[int, int]:
        """Of input, and of output."""
        read = sum(episode.read + episode.turns * self.prompt for episode in episodes)
        return self._in_tokens(read), self._in_tokens(sum(episode.written for episode in episodes))

    def contexts(self) -> dict[str, int]:
        """The tokens of context that each suite needs, to the nearest thousand."""
        return {
            suite: round(
                self._in_tokens(_HEADROOM * max(each.longest for each in episodes) + self.prompt),
                -3,
            )
            for suite, episodes in self.suites.items()
        }

    def table(self, prices: Prices | None) -> str:
        headers = [
            "run",
            "episodes",
            "input tokens",
            "output tokens",
            *(["cost"] if prices else []),
        ]
        aligned = ["left", *["right"] * (len(headers) - 1)]
        return tabulate(self._rows(prices), headers, disable_numparse=True, colalign=aligned)

    def _rows(self, prices: Prices | None) -> Iterator[list[str]]:
        for suite in self.suites:
            for size in ("smoke", "full"):
                episodes = self.episodes(suite, smoke=size == "smoke")
                read, written = self.tokens(episodes)
                row = [f"{suite}, {size}", str(len(episodes)), _rough(read), _rough(written)]
                if prices:
                    row.append(f"{(read * prices.input + written * prices.output) / 1e6:,.2f}")
                yield row

    def _in_tokens(self, characters: int) -> int:
        return round(characters / self.characters_in_a_token)


def _rough(count: int) -> str:
    """To two digits."""
    return f"{round(count, 2 - len(str(count))):,}"
