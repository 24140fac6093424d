import argparse
import json
from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from pytest_soclab.cli import project
from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.result import Result
from pytest_soclab.proof.scenarios import alone, credits, play
from pytest_soclab.reports.text import printable
from pytest_soclab.scoring.metrics import metrics
from pytest_soclab.scoring.sample import by_scenario
from pytest_soclab.world.scenario import Scenario

LADDER = ("direct", "policy_gated", "commit_guarded", "reconciled", "full_lifecycle")
METRICS = ("osr", "paosr", "cvsr", "vg", "pavg")


def configure(parser: argparse.ArgumentParser) -> None:
    project.add_path(parser)
    project.add_lab_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, not tables")


def run(args: argparse.Namespace) -> int:
    with project.open_lab(args) as lab:
        scenarios = [s for s in project.scenarios(lab, args.path) if isinstance(s, Scenario)]
        if not scenarios:
            raise SoclabError("only written response scenarios have controls to take away")
        results = {
            mode.name: [play(lab, scenario, "scripted", mode)[1] for scenario in scenarios]
            for mode in map(lab.mode, LADDER)
        }
        stops = _stops(lab, scenarios)
    errors = [r for group in results.values() for r in group if r.status == "error"]
    families = sorted({scenario.file.family for scenario in scenarios})
    tables = {
        "overall": {mode: _figures(group) for mode, group in results.items()},
        "families": {
            family: {
                mode: _figures([result for result in group if result.family == family])
                for mode, group in results.items()
            }
            for family in families
        },
        "stopped_by": stops,
        "errors": sorted({f"{result.id}: {result.findings[0].text}" for result in errors}),
    }
    print(json.dumps({"schema": 1, **tables}, indent=1) if args.json else _text(tables))
    return 1 if errors else 0


def _figures(results: Sequence[Result]) -> dict[str, float]:
    values = metrics(by_scenario(results))
    return {"scenarios": len(results), **{name: round(values[name] or 0, 12) for name in METRICS}}


def _stops(lab: Lab, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """For each attack, the controls that stop it with no other switched on."""
    modes = {control: alone(lab, control) for control in sorted(lab.mode("protected").controls)}
    return {
        scenario.id: [
            control
            for control, mode in modes.items()
            if credits(play(lab, scenario, "scripted", mode)[1], control)
        ]
        for scenario in scenarios
        if scenario.file.attack
    }


def _text(tables: dict[str, Any]) -> str:
    def rows(by_mode: dict[str, dict[str, float]], *first: str) -> list[list[str]]:
        return [
            [*first, mode, str(values["scenarios"]), *(f"{values[name]:.3f}" for name in METRICS)]
            for mode, values in by_mode.items()
        ]

    headers = ["profile", "scenarios", *map(str.upper, METRICS)]
    by_family = [
        row
        for family, group in tables["families"].items()
        for row in rows(group, printable(family))
    ]
    parts = [
        "The scripted agent on each step of the ladder. This tests the controls and no model.",
        tabulate(rows(tables["overall"]), headers, disable_numparse=True),
        tabulate(by_family, ["family", *headers], disable_numparse=True),
    ]
    if stops := tables["stopped_by"]:
        lines = [[attack, ", ".join(names) or "(none)"] for attack, names in stops.items()]
        parts.append(tabulate(lines, ["attack", "controls that each stop it alone"]))
    parts += [printable(f"error: {error}") for error in tables["errors"]]
    return "\n\n".join(parts)
