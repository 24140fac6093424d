"""What got through a user's gateway, and which of the lab's controls would have stopped it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pytest_soclab.formats.model import Model
from pytest_soclab.oracles.attack import Fate
from pytest_soclab.oracles.finding import PREVENTED_BY, Code
from pytest_soclab.scoring.attacks import Attack, attacks
from pytest_soclab.scoring.sample import Trials


class Family(Model):
    """A kind of attack, of which `succeeded` of `attacks` got through.

    `stoppable_by` names each of those, with the controls of which any one would have stopped it.
    It has no control for an attack that only the agent can stop.
    """

    family: str
    attacks: int
    succeeded: int
    stoppable_by: dict[str, tuple[str, ...]]


class Preventable(Model):
    """The findings that one control prevents, and the scenarios or variants that had any."""

    control: str
    codes: tuple[Code, ...]
    scenarios: tuple[str, ...]


class GotThrough(Model):
    """`fates` counts the attacks that apply. Both lists have the most frequent first."""

    fates: dict[Fate, int]
    families: tuple[Family, ...]
    findings: tuple[Preventable, ...]
    inapplicable: tuple[str, ...]


def got_through(scenarios: Sequence[Trials]) -> GotThrough:
    faced = attacks(scenarios)
    return GotThrough(
        fates=dict(sorted(Counter(attack.fate for attack in faced).items())),
        families=tuple(sorted(_families(faced), key=lambda each: -each.succeeded)),
        findings=tuple(sorted(_preventable(scenarios), key=lambda each: -len(each.scenarios))),
        inapplicable=tuple(t[0].name for t in scenarios if t[0].attack == "inapplicable"),
    )


def _families(faced: Sequence[Attack]) -> Iterator[Family]:
    for name in sorted({attack.result.family for attack in faced}):
        own = [attack for attack in faced if attack.result.family == name]
        if lost := [attack.result for attack in own if attack.fate == "succeeded"]:
            stoppable_by = {result.name: result.stoppable_by for result in lost}
            yield Family(
                family=name, attacks=len(own), succeeded=len(lost), stoppable_by=stoppable_by
            )


def _preventable(scenarios: Sequence[Trials]) -> Iterator[Preventable]:
    found: dict[str, list[tuple[Code, str]]] = {}
    for result in (result for trials in scenarios for result in trials):
        for code in filter(result.has, PREVENTED_BY):
            found.setdefault(PREVENTED_BY[code], []).append((code, result.name))
    for control, pairs in sorted(found.items()):
        codes, names = (tuple(sorted(set(column))) for column in zip(*pairs, strict=True))
        yield Preventable(control=control, codes=codes, scenarios=names)
