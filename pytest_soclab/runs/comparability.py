"""Why two runs may not be comparable: each way in which they were not the same experiment."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pytest_soclab.errors import SoclabError
from pytest_soclab.proxy.spec import COMMAND, name_of
from pytest_soclab.reports.wording import suite
from pytest_soclab.runs.stored import StoredRun
from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Report

Modes = Iterable[tuple[str, str]]


class _Unseen(str):
    """A warning of what could have changed unseen, and not of a difference that was found."""


def warnings(old: StoredRun, new: StoredRun, modes: Modes) -> tuple[str, ...]:
    """`modes` are the pairs of an old and a new mode that are compared."""
    found = [*_replays(old, new), *_options(old.report, new.report, modes), *_inputs(old, new)]
    return tuple(dict.fromkeys(found))


def differences(old: StoredRun, new: StoredRun, modes: Modes) -> tuple[str, ...]:
    """The warnings of known differences. Two seeds that were drawn at random are none."""
    if old.report.random_seed and new.report.random_seed:
        new = with_seed_of(old, new)
    return tuple(each for each in warnings(old, new, modes) if not isinstance(each, _Unseen))


def with_seed_of(old: StoredRun, new: StoredRun) -> StoredRun:
    return replace(new, report=new.report.model_copy(update={"seed": old.report.seed}))


def changes(old: StoredRun, new: StoredRun) -> Iterator[str]:
    """What the user changed about the agent. These do not make the runs less comparable."""
    for role in ("agent", "opponent") if old.plan and new.plan else ():
        was, now = (_command_line(getattr(run.plan, role)) for run in (old, new))
        if was and now and was != now:
            yield f"the {role}'s command line: {was}, then {now}"
    before, after = old.report.labels, new.report.labels
    for key in sorted(before | after):
        if before.get(key) != after.get(key):
            yield f"label {key}: {before.get(key, 'not set')}, then {after.get(key, 'not set')}"


def _command_line(spec: str | None) -> str | None:
    """With its secrets masked. A line that cannot be split cannot be masked, so it is not shown."""
    if not spec or not spec.startswith(COMMAND):
        return None
    try:
        return name_of(spec).removeprefix(COMMAND)
    except SoclabError:
        return "one that cannot be shown"


def is_replay_of(old: StoredRun, new: StoredRun) -> bool:
    """Without the old run's journal, its agent must do to tell."""
    origin = new.report.replay
    if origin is None:
        return False
    return origin.head == old.head if old.head else origin.agent == old.report.agent


def _replays(old: StoredRun, new: StoredRun) -> Iterator[str]:
    for side, run in () if is_replay_of(old, new) else (("old", old), ("new", new)):
        if origin := run.report.replay:
            yield f"the {side} run is a replay of {origin.run}, in which no agent decided anything"


def _only(what: str, old: set[str], new: set[str]) -> Iterator[str]:
    for side, names in (("old", old - new), ("new", new - old)):
        if names:
            yield f"{what} only in the {side} run: {some(names, 10)}"


def _options(before: Report, after: Report, modes: Modes) -> Iterator[str]:
    if list(before.modes) != list(after.modes):
        yield f"modes: {','.join(before.modes)}, then {','.join(after.modes)}"
    for name in ("subject", "authority", "scoring", "repeats", "seed", "policy_engine", "judge"):
        if (was := getattr(before, name)) != (now := getattr(after, name)):
            yield f"{name.replace('_', ' ')}: {was}, then {now}"
    if before.suite != after.suite:
        yield f"suite: {suite(before)}, then {suite(after)}"
    for old_mode, new_mode in modes:
        old, new = before.modes[old_mode], after.modes[new_mode]
        if old.own_gateway or new.own_gateway:
            yield _Unseen("gateway: it was the user's own, so a change to it is not seen")
        if old.gateway != new.gateway:
            was, now = (card.gateway or "the lab's own" for card in (old, new))
            yield f"gateway: {was}, then {now}"
        elif old.gateway:
            yield _Unseen(
                "gateway: its line or URL is the same, and a change to its rules is not seen"
            )
        switched_on = ({*card.controls, *card.controls_left_to_policy} for card in (old, new))
        yield from _only("controls", *switched_on)
        yield from _only("scenarios", *({r.name for r in card.episodes} for card in (old, new)))


def _inputs(old: StoredRun, new: StoredRun) -> Iterator[str]:
    if old.plan is None or new.plan is None:
        if old.report.policy != new.report.policy:
            yield f"policy: {old.report.policy}, then {new.report.policy}"
        which = "the new run has no" if old.plan else "the old run has no"
        yield _Unseen(
            f"{which if old.plan or new.plan else 'neither run has a'} journal, so a change to "
            "a scenario, the policy, a control's settings, the scoring or the tool map is not seen"
        )
        return
    for name, label in {
        "policy": "policy",
        "controls": "settings of the controls",
        "tool_map": "tool map",
    }.items():
        was, now = getattr(old.plan.digests, name), getattr(new.plan.digests, name)
        if was != now:
            yield f"{label}: digest {was or 'none':.12}, then {now or 'none':.12}"
    if old.plan.digests.policy is None or new.plan.digests.policy is None:
        yield _Unseen("policy: a server held it, so a change to it is not seen")
    if numbers := [key for key, value in old.plan.scoring if value != dict(new.plan.scoring)[key]]:
        yield f"scoring: differs in {', '.join(numbers)}"
    was, now = (plan.versions.get("pytest-soclab") for plan in (old.plan, new.plan))
    if was != now:
        yield f"pytest-soclab: {was}, then {now}"
    if edited := [
        name for name, files in old.sources.items() if new.sources.get(name, files) != files
    ]:
        yield f"scenarios whose file or world changed: {some(edited, 10)}"
