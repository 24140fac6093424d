"""Where a signed `report.json` differs from the one that its records give. Wording never counts."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pytest_soclab.oracles.result import case_name

ABSENT: Any = object()

# No judge has a say in these keys of a report: they are copied from the plan and the records.
_FACTS = (
    "agent",
    "models",
    "policy",
    "policy_engine",
    "authority",
    "seed",
    "repeats",
    "minimums",
    "signed_by",
)


class Difference(NamedTuple):
    """`place` is the path of keys to the value. Either value may be `ABSENT`."""

    place: tuple[str, ...]
    signed: Any
    derived: Any

    def __str__(self) -> str:
        place = ".".join(self.place).replace(".[", "[")
        if self.signed is ABSENT:
            return f"{place} is missing"
        if self.derived is ABSENT:
            return f"{place} follows from no record"
        signed, derived = json.dumps(self.signed), json.dumps(self.derived)
        return f"{place} is {signed:.80}, but the records give {derived:.80}"


def _name(result: dict[str, Any]) -> str:
    return case_name(result["id"], result.get("variant"))


def differences(signed: Any, derived: Any, place: tuple[str, ...] = ()) -> Iterator[Difference]:
    """Compare any two JSON values. An item of a list is named by its `id`, if it has one."""
    if isinstance(signed, dict) and isinstance(derived, dict):
        for key in {**derived, **signed}:
            yield from differences(signed.get(key, ABSENT), derived.get(key, ABSENT), (*place, key))
    elif isinstance(signed, list) and isinstance(derived, list) and len(signed) == len(derived):
        for index, (one, other) in enumerate(zip(signed, derived, strict=True)):
            name = _name(other) if isinstance(other, dict) and "id" in other else index
            yield from differences(one, other, (*place, f"[{name}]"))
    elif signed != derived or isinstance(signed, bool) != isinstance(derived, bool):
        yield Difference(place, signed, derived)


def in_facts(signed: Any, derived: Any) -> list[Difference]:
    """The differences in what was run, which are faults under any judge."""

    def facts(report: Any) -> dict[str, Any]:
        modes = report["modes"]
        return {
            **{key: report[key] for key in _FACTS if key in report},
            "random_seed": report.get("random_seed", False),  # 0.1.0 drew no seed.
            "replay": report.get("replay"),
            "started": report.get("started"),
            "resumed": report.get("resumed", []),
            "labels": report.get("labels", {}),
            "inputs": report.get("inputs", []),
            "modes": list(modes),
            "episodes": {
                mode: [f"{_name(result)}, trial {result['trial']}" for result in card["episodes"]]
                for mode, card in modes.items()
            },
        }

    return list(differences(facts(signed), facts(derived)))


def in_results(signed: Any, derived: Any, *, same_judge: bool) -> list[Difference]:
    """The differences between two reports, or between the results of an episode in each."""
    found = differences(_results(signed, same_judge), _results(derived, same_judge))
    # An earlier judge could not write the keys that were added since. A gate is more than a key.
    return [
        each
        for each in found
        if same_judge or each.signed is not ABSENT or each.place[-2:-1] == ("gates",)
    ]


def _results(data: dict[str, Any], same_judge: bool) -> dict[str, Any]:
    if "modes" not in data:
        return _episode(data, same_judge)
    modes = {mode: _card(card, same_judge) for mode, card in data["modes"].items()}
    return {**data, "judge": None, "modes": modes}


def _card(card: dict[str, Any], same_judge: bool) -> dict[str, Any]:
    causes = [{**cause, "summary": None, "advice": None} for cause in card.get("causes", ())]
    return {
        **card,
        **({"causes": causes} if "causes" in card else {}),
        "partial": bool(card["partial"]),
        "needs": None,
        "gate_notes": None,
        "episodes": [_episode(result, same_judge) for result in card["episodes"]],
        "tracks": {name: _track(track) for name, track in card["tracks"].items()},
    }


def _track(track: dict[str, Any]) -> dict[str, Any]:
    rows = [table["rows"] for table in track.get("tables", ())]
    return {**track, "fault": "fault" in track, "tables": rows}


def _finding(finding: dict[str, Any], same_judge: bool) -> str:
    """Which call an earlier judge pointed to for an attack is no part of the result."""
    keys = ["check", "call", "gate", "code"]
    if not same_judge:
        keys = ["check", "gate"] if finding.get("check") == "attack" else keys[:-1]
    return ", ".join(f"{key} {finding[key]}" for key in keys if finding.get(key) is not None)


def _episode(result: dict[str, Any], same_judge: bool) -> dict[str, Any]:
    """Findings are a set, since two attempts' findings are merged when their wording agrees."""
    findings = {_finding(finding, same_judge) for finding in result.get("findings", ())}
    unworded: dict[str, Any] = {
        "findings": sorted(findings),
        "untested": bool(result.get("untested")),
    }
    if result.get("replay"):
        unworded["replay"] = {**result["replay"], "what": None}
    return {**result, **unworded}
