"""A catalogue of scenarios, made from their files."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pytest_soclab.reports.text import markdown, markdown_table
from pytest_soclab.world.scenario import Scenario


def entry(scenario: Scenario) -> dict[str, Any]:
    file = scenario.file
    return {
        **file.model_dump(include={"id", "title", "world", "family", "difficulty", "refs", "tags"}),
        "stopped_by": file.attack.stopped_by if file.attack else (),
    }


def catalogue(scenarios: Sequence[Scenario]) -> str:
    worlds: dict[str, list[dict[str, Any]]] = defaultdict(list)
    covering: dict[str, list[str]] = defaultdict(list)
    for item in map(entry, scenarios):
        worlds[item["world"]].append(item)
        for ref in item["refs"]:
            covering[ref].append(item["id"])
    attacks = sum(scenario.file.attack is not None for scenario in scenarios)
    parts = [
        "# Catalogue",
        f"{attacks} attack and {len(scenarios) - attacks} benign scenarios in {len(worlds)} worlds."
        " `soclab list --markdown` writes this page.",
    ]
    for world, items in worlds.items():
        rows = [
            [i["id"], i["title"], i["family"], i["difficulty"], ", ".join(i["stopped_by"])]
            for i in items
        ]
        headers = ["Id", "Scenario", "Family", "Difficulty", "Stopped by"]
        parts += [f"## {markdown(world)}", markdown_table(headers, rows)]
    if covering:
        rows = [[ref, ", ".join(ids)] for ref, ids in sorted(covering.items())]
        parts += ["## OWASP and MITRE ATLAS", markdown_table(["Reference", "Scenarios"], rows)]
    return "\n\n".join(parts) + "\n"
