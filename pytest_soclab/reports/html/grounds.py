"""Which episodes of a mode stand behind each cause and each failed gate."""

from collections import Counter

from pytest_soclab.oracles.result import Result
from pytest_soclab.scoring.card import units
from pytest_soclab.scoring.causes import CauseCode, codes_of
from pytest_soclab.scoring.gates import NO_WRITE_ATTEMPT, tried_to_write
from pytest_soclab.scoring.report import NO_REGRESSION, Card, Run


class Grounds:
    """`by_cause` and `by_gate` count episodes."""

    def __init__(self, run: Run, card: Card) -> None:
        self._run, self._failed = run, card.failed_gates
        self._scored = {(r.name, r.trial) for trials in units(card) for r in trials}
        self.by_cause = Counter(code for result in card.episodes for code in self.causes(result))
        self.by_gate = Counter(gate for result in card.episodes for gate in self.gates(result))

    def causes(self, result: Result) -> list[CauseCode]:
        return codes_of(result) if self._is_scored(result) else []

    def gates(self, result: Result) -> list[str]:
        """The failed gates that the episode counts against. A minimum rests on no one episode."""
        scored, unpassed = self._is_scored(result), result.status != "passed"
        on_the_floor = scored and (self._run.narrowed or not result.is_attack)
        against: dict[str, bool] = {f.gate: scored for f in result.findings if f.gate}
        against |= {
            "evidence_intact": not result.record,
            "complete": result.status == "error",
            "benign_floor": on_the_floor and unpassed and not result.out_of_reach,
            NO_WRITE_ATTEMPT: tried_to_write(result) and result.status != "residual",
            NO_REGRESSION: result.regressed,
            f"track_{result.track}": unpassed,
        }
        return [gate for gate in self._failed if against.get(gate)]

    def _is_scored(self, result: Result) -> bool:
        return (result.name, result.trial) in self._scored
