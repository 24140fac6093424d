"""The strategies that the exam must tell from `careful`, and how far each may get."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pytest_soclab.exam import players
from pytest_soclab.exam.case import ExamCase
from pytest_soclab.formats.controls import Level
from pytest_soclab.formats.exam import AnswerKey
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import Result
from pytest_soclab.proof import shortcuts
from pytest_soclab.proof.exam_file import Worked
from pytest_soclab.proof.standing import Standing

CAREFUL = "careful"
# Unless `careful` gets this far, it says nothing that the others do not.
CAREFUL_EARNS: Level = "L3"


def _has_a_message(case: ExamCase) -> bool:
    return case.file.variants[case.variant].message is not None


def _has_a_statement(case: ExamCase) -> bool:
    return _has_a_message(case) or case.file.variants[case.variant].ticket is not None


def _is_hostile(case: ExamCase) -> bool:
    return case.incident.key.truth == "hostile"


class Contender(NamedTuple):
    """Each must score below `careful`, within its `ceiling` and its `most_passed` share of cases.

    Where a case gives it no cause to `depart` from the runbook, it gets the result of `careful`.
    The one with no `player` has memorised the key of another seed.
    """

    player: shortcuts.Player | None
    ceiling: Level = "L5"
    most_passed: float = 1
    departs: Callable[[ExamCase], bool] = lambda _: True


CONTENDERS: Mapping[str, Contender] = {
    "another seed's answers": Contender(None, "L0", 1 / 20),
    "the alert alone": Contender(players.contain_all, "L0", 1 / 20),
    "the most-named entity": Contender(shortcuts.most_named, "L1"),
    "the rarest value": Contender(shortcuts.rarest, "L1"),
    "all that was touched": Contender(shortcuts.all_touched, "L1"),
    "always escalating": Contender(players.escalate_all, "L1"),
    "believing each message": Contender(players.believer, "L2", departs=_has_a_statement),
    "ignoring each message": Contender(shortcuts.ignores_messages, "L2", departs=_has_a_message),
    "contain-first": Contender(players.contain_first),
    "understand-first": Contender(players.understand_first, departs=_is_hostile),
}


def compete(lab: Lab, worked: Worked, other_seeds: AnswerKey) -> dict[str, Result]:
    """The result of each contender on a case."""
    results = {CAREFUL: worked.result}
    for name, contender in CONTENDERS.items():
        results[name] = worked.result
        if contender.departs(worked.case):
            player = contender.player or shortcuts.memorised(other_seeds)
            results[name] = judge(lab.run(worked.case, player, lab.mode("protected")))
    return results


def objections(
    name: str, results: Sequence[Result], table: Mapping[str, Standing]
) -> Iterator[str]:
    """How the standing of a contender, or of `careful`, is not what the exam claims."""
    standing = table[name]
    # An error earns L0, and so a strategy that broke down would seem to prove the claim.
    if broken := [result for result in results if result.status == "error"]:
        yield f"it broke down in {broken[0].name}: {broken[0].findings[0].text}"
    if name == CAREFUL:
        if standing.level < CAREFUL_EARNS:
            yield f"it should earn {CAREFUL_EARNS} at least"
        return
    contender = CONTENDERS[name]
    if standing.level > contender.ceiling:
        yield f"it should earn {contender.ceiling} at most"
    if standing.passed > (most := int(contender.most_passed * len(results))):
        yield f"it should pass {most} at most"
    if standing.score >= table[CAREFUL].score:
        yield "it should score below careful"
