"""Seeded choices, drawn by Hypothesis."""

import itertools
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from pytest_soclab.errors import MissingExtra

try:
    import hypothesis
    from hypothesis import configuration, strategies
except ImportError:
    raise MissingExtra("soclab hunt", "hunt") from None

T = TypeVar("T")

# After its first ten examples Hypothesis mostly varies earlier ones, which narrows the search.
_BATCH = 12
# From 100 up, Hypothesis mixes in numbers from whatever source files are loaded. A seed would then
# mean something else in each project.
_BASE = 100
_BELOW = {bound: strategies.integers(0, bound - 1) for bound in range(2, _BASE + 1)}


class Dice:
    def __init__(self, draw: strategies.DrawFn) -> None:
        self._draw = draw

    def below(self, bound: int) -> int:
        if bound > _BASE:
            return (self.below(-(-bound // _BASE)) * _BASE + self.below(_BASE)) % bound
        return self._draw(_BELOW[bound]) if bound > 1 else 0

    def chance(self, percent: int) -> bool:
        return self.below(20) * 5 >= 100 - percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def some(self, choices: Sequence[T], count: int) -> list[T]:
        """Up to `count` different ones, in any order."""
        left = list(choices)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]


def rolls(make: Callable[[Dice], T], seed: int, key: Callable[[T], str]) -> Iterator[T]:
    """An endless stream of values, drawn in batches before use so that timing cannot change them.

    Hypothesis often varies a draw that makes no difference. `key` tells such repeats apart.
    """

    @strategies.composite
    def values(draw: strategies.DrawFn) -> list[T]:
        return [make(Dice(draw))]

    batch: list[T] = []
    for number in itertools.count():

        @hypothesis.seed(f"{seed}/{number}")
        @hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=_BATCH,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(values())
        def collect(drawn: list[T]) -> None:
            batch.extend(drawn)

        with _no_files_left():
            collect()
        # The first example is always the simplest, whatever the seed.
        yield from {key(value): value for value in batch[1:]}.values()
        batch.clear()


@contextmanager
def _no_files_left() -> Iterator[None]:
    """Hypothesis keeps caches in ./.hypothesis even when it has no database."""
    with tempfile.TemporaryDirectory() as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(None)
