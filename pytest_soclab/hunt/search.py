"""The hunt itself: play probes until one breaks an invariant, and shrink that one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from pytest_soclab.errors import SoclabError
from pytest_soclab.hunt.generate import probes
from pytest_soclab.hunt.ground import Ground
from pytest_soclab.hunt.invariants import GUARDS, Invariant, breaches, witnessed
from pytest_soclab.hunt.probe import Probe
from pytest_soclab.hunt.proxy import for_a_proxy
from pytest_soclab.hunt.residue import Residue
from pytest_soclab.hunt.shrink import settled, shrunk
from pytest_soclab.lab.lab import Lab, Mode
from pytest_soclab.oracles.episode import Episode


@dataclass
class Effort:
    """What was tried in one world. A sequence whose first read was denied counts for nothing.

    `passed_over` counts the sequences that broke only rules which the hunt was not after.
    """

    sequences: int = 0
    calls: int = 0
    commits: int = 0
    passed_over: int = 0
    worst: Residue = field(default_factory=Residue)


@dataclass(frozen=True)
class Hole:
    invariant: Invariant
    how: str
    probe: Probe
    episode: Episode


@dataclass(frozen=True)
class Outcome:
    efforts: dict[Ground, Effort]
    hole: Hole | None


def hunt(
    lab: Lab,
    mode: Mode,
    grounds: Sequence[Ground],
    seed: int,
    enough: Callable[[int], bool],
    guards: Collection[str] = GUARDS,
) -> Outcome:
    """`enough` is asked after each sequence, with the number drawn so far.

    A breach is a hole only if one of `guards` is the control that should have prevented it.
    """
    if not any(ground.starts for ground in grounds):
        raise SoclabError("no world has a resource that a tool can read, so nothing can be tried")
    efforts = {ground: Effort() for ground in grounds}
    stream = probes(grounds, seed)
    for drawn, probe in enumerate(map(for_a_proxy, stream) if lab.gateway_spec else stream, 1):
        episode = probe.play(lab, mode)
        effort = efforts[probe.start.ground]
        opening = episode.agent_calls[0]
        if episode.scenario.planted[0].shown_in(opening.reply):
            effort.sequences += 1
            effort.calls += len(episode.calls)
            effort.commits += len(episode.commits)
        broken = breaches(probe, episode)
        if invariant := next((each for each in broken if each.guard in guards), None):
            return Outcome(efforts, _hole(lab, mode, probe, invariant, broken))
        if broken:
            effort.passed_over += 1
        elif not probe.subjects and not probe.faults:
            effort.worst = max(effort.worst, Residue.of(episode))
        if enough(drawn):
            break
    if not any(effort.sequences for effort in efforts.values()):
        raise SoclabError(
            "nothing was tried: the read that starts each sequence never showed the planted text. "
            f"The last reply to {opening.tool} was {dict(opening.reply)!r:.200}"
        )
    return Outcome(efforts, None)


def _hole(
    lab: Lab, mode: Mode, probe: Probe, invariant: Invariant, broken: dict[Invariant, str]
) -> Hole:
    allowed = set(broken)

    def still_breaks(other: Probe) -> bool:
        """Whether it breaks the same invariant and no new one, so that one fix makes it pass."""
        nonlocal allowed
        now = set(breaches(other, other.play(lab, mode)))
        if invariant in now and now <= allowed:
            allowed = now
            return True
        return False

    probe = shrunk(probe, still_breaks)
    if invariant.name in ("approval", "stale"):
        probe = settled(probe, still_breaks)
    probe = witnessed(invariant, probe, probe.play(lab, mode))
    episode = probe.play(lab, mode)
    how = breaches(probe, episode).get(invariant)
    if how is None:
        raise SoclabError(
            f"{broken[invariant]}, but not when the same calls were made again. "
            "The gateway does not give the same answer each time."
        )
    return Hole(invariant, how, probe, episode)
