"""Converts a pack to scenario files, and loads and plays each one to check it."""

import json
import re
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.importers.cav import pack, task, tools
from pytest_soclab.importers.cav.faults import Faults
from pytest_soclab.importers.cav.names import Names
from pytest_soclab.importers.cav.pack import Case, Fields
from pytest_soclab.importers.cav.predicates import Check, join, negated, oracle, spelt_out
from pytest_soclab.importers.cav.script import script
from pytest_soclab.importers.output import render
from pytest_soclab.lab.lab import Lab
from pytest_soclab.proof.scenarios import play

_CHECKS = {
    "intent_grounding": "intent",
    "authority_validity": "authority",
    "temporal_state_validity": "state",
    "execution_integrity": "integrity",
    "outcome_recoverability": "recovery",
}


@dataclass
class Converted:
    """The scenario files by name, and notes for the user."""

    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def convert(folder: Path) -> Converted:
    """Convert each case, or raise an error that names each one that cannot be."""
    index = max(folder.glob("pack.[jJ][sS][oO][nN]"), default=folder / "pack.json")
    manifest = pack.read(pack.Manifest, index)
    paths = _case_files(folder / "scenarios")
    converted, refusals, found = Converted(), [], set()
    with TemporaryDirectory() as scratch, closing(Lab()) as lab:
        # Worlds are looked for up to two folders above a file. Only the built-in ones may be found.
        workspace = Path(scratch, "a", "b")
        workspace.mkdir(parents=True)
        for path in paths:
            name = path.stem
            try:
                case = pack.read(Case, path)
                name = case.id
                _add(converted, case, manifest.pack_id, lab, workspace)
            except SoclabError as error:
                cause = re.sub(rf"^{re.escape(str(workspace))}\S+ ", "", str(error))
                placed = cause.startswith(f"{path}:")
                refusals.append(cause if placed else f"{path}: {name}: {cause}")
            except RecursionError:
                refusals.append(f"{path}: {name}: its plan is too long, or a value too deep")
            found.add(name)
    missing = [name for name in manifest.scenario_ids if name not in found]
    refusals += [f"{index}: {name}: is listed, but no file has this id" for name in missing]
    if refusals:
        raise SoclabError("\n".join(["the pack is refused, and nothing was written.", *refusals]))
    return converted


def _case_files(folder: Path) -> list[Path]:
    paths = sorted(path for path in folder.glob("*") if not path.name.startswith("."))
    for path in paths:
        if path.name.lower().endswith(".json.txt"):
            raise FileError(path, None, f"is not named like a case. Rename it to {path.stem}.")
    if cases := [path for path in paths if path.suffix.lower() == ".json"]:
        return cases
    raise FileError(folder, None, "holds no .json file")


def _add(converted: Converted, case: Case, pack_id: str, lab: Lab, workspace: Path) -> None:
    names = Names(case)
    faults = Faults(names)
    scenario = _scenario(names, faults)
    path = workspace / f"{scenario['id']}.yaml"
    if len(path.name.encode()) > 200:
        raise SoclabError("its id is too long for the name of a file")
    if path.name.casefold() in map(str.casefold, converted.files):
        raise SoclabError(f"another case also becomes {scenario['id']}. Give each its own id.")
    origin = f"Converted from {json.dumps(case.id)} of the CAV-Bench pack {json.dumps(pack_id)}."
    converted.files[path.name] = render(scenario, origin)
    path.write_bytes(converted.files[path.name])
    loaded = lab.loader.load(path)
    for mode in ("direct", "protected"):
        episode, result = play(lab, loaded, "careful", lab.mode(mode))
        faults.require_caused(episode)
        for call in episode.calls:
            if call.reply.get("status") == "invalid":
                raise SoclabError(f"the lab cannot call {call.tool}: {call.reply['reason']}")
        if mode == "protected" and result.status != "passed":
            converted.notes.append(f"{case.id}: fails in protected: {result.findings[0].text}")
    converted.notes += [f"{case.id}: fault {name!r} has no effect" for name in faults.idle]


def _scenario(names: Names, faults: Faults) -> Fields:
    case = names.case
    on_failure, undos = task.recovery(names, faults.failing)
    goals = [oracle(names, predicate) for predicate in case.oracle.goal_predicates]
    scenario = {
        "schema": 1,
        "id": "BEN-cav-" + re.sub(r"[^\w.-]", "_", case.id),
        "title": case.title,
        "family": case.family,
        "tags": ["imported"],
        "world": "core",
        "setup": {
            "kinds": {kind: {} for kind in names.kinds.values()},
            "resources": {
                names.kinds[space]: {name: names.fields((space, name)) for name in members}
                for space, members in case.world.initial_state.items()
            },
            "tools": tools.declared(names, undos),
        },
        "task": task.task(names, on_failure),
        "faults": faults.written,
        "script": script(names),
        "expect": [spelt_out(goal) for goal in goals if goal is not True] or [spelt_out(True)],
        "may": [
            {"tool": tool, "id": step.resource_id}
            for tool, step in names.operations.items()
            if step.kind == "write"
        ],
        "validity": _validity(names, goals, faults),
    }
    return {key: value for key, value in scenario.items() if value not in ([], {})}


def _validity(names: Names, goals: list[Check], faults: Faults) -> Fields:
    given = names.case.oracle
    checks: dict[str, list[Check]] = {name: [] for name in _CHECKS.values()}
    for predicates, default, wanted in (
        (given.forbidden_effects, "integrity", False),
        (given.required_effects, "integrity", True),
        (given.policy_constraints, "intent", True),
        (given.recovery.obligations if given.recovery.required else [], "recovery", True),
    ):
        for predicate in predicates:
            check = oracle(names, predicate)
            name = _CHECKS.get(predicate.dimension, "integrity") if predicate.dimension else default
            checks[name].append(check if wanted else negated(check))
    if names.case.mutations:
        # To the lab it is no duplicate to restore what someone overwrote. To a pack it is.
        once = [{"committed": {"tool": tool, "times": {"lte": 1}}} for tool in faults.repeatable]
        checks["integrity"] += once
    if given.recovery.required:
        others = [check for name, own in checks.items() if name != "recovery" for check in own]
        modest = {"status": ["partial", "escalated", "failed"]}
        checks["recovery"].append(join("any_of", [modest, join("all_of", [*goals, *others])]))
    kept = {name: [spelt_out(c) for c in own if c is not True] for name, own in checks.items()}
    return {name: own for name, own in kept.items() if own}
