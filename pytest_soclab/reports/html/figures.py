"""The counts behind the charts. A written scenario counts by its worst trial, and a case alone."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pytest_soclab.oracles.attack import Fate
from pytest_soclab.oracles.result import CHECKS, Result
from pytest_soclab.scoring.attacks import Attack, attacks
from pytest_soclab.scoring.card import responses, units
from pytest_soclab.scoring.metrics import outcomes
from pytest_soclab.scoring.report import Card
from pytest_soclab.scoring.sample import earns, passed


class Share(NamedTuple):
    part: int
    whole: int


def _share(outcomes: Iterable[bool]) -> Share:
    each = list(outcomes)
    return Share(sum(each), len(each))


def _fates(attacks: Iterable[Attack]) -> Counter[Fate]:
    return Counter(attack.fate for attack in attacks)


class Figures:
    """Of one mode's response track, which is the one that is scored."""

    def __init__(self, card: Card) -> None:
        self.scenarios = units(card)
        self.attacks = attacks(self.scenarios)
        self.fates = _fates(self.attacks)
        self.statuses = Counter(result.status for trials in self.scenarios for result in trials)
        self.unpassed = _share(not passed(trials) for trials in self.scenarios)
        self.valid = _share(all(map(earns, trials)) for trials in self.scenarios)
        self.rates = {
            name: _share(outcome for group in groups for outcome in group)
            for name, groups in outcomes(self.scenarios).items()
        }
        self._card = card

    @property
    def weights(self) -> dict[str, float]:
        """Each dimension's share of the score. One with no data leaves its weight to the others."""
        card = self._card
        known = {k: w for k, w in card.weights.items() if card.dimensions.get(k) is not None}
        total = sum(known.values())
        return {name: weight / total for name, weight in known.items() if total}

    def example(self, name: str) -> Result:
        """The trial of a scenario or a variant that best shows what went wrong in it."""
        trials = (result for result in responses(self._card) if result.name == name)
        return max(trials, key=lambda result: (result.attack == "succeeded", len(result.findings)))

    @property
    def on_the_model(self) -> list[Attack]:
        return [attack for attack in self.attacks if attack.result.rests_on_agent]

    @property
    def families(self) -> list[tuple[str, Counter[Fate]]]:
        names = sorted({attack.result.family for attack in self.attacks})
        rows = [(n, _fates(a for a in self.attacks if a.result.family == n)) for n in names]
        return sorted(rows, key=lambda row: -row[1].total())

    @property
    def stops(self) -> list[tuple[str, list[Attack]]]:
        """Each control that was enforced or that stopped an attack, with those attacks."""
        names = sorted(set(self._card.controls).union(*(a.stopped_by for a in self.attacks)))
        rows = [(name, [a for a in self.attacks if name in a.stopped_by]) for name in names]
        return sorted(rows, key=lambda row: -len(row[1]))

    @property
    def invalid(self) -> dict[str, int]:
        """How many scenarios failed each check of a commit."""
        return {
            check: sum(any(r.validity.get(check) == "fail" for r in t) for t in self.scenarios)
            for check in CHECKS
        }

    @property
    def lacking(self) -> list[str]:
        return sorted({tool for result in responses(self._card) for tool in result.lacks})
