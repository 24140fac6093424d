"""A catalogue of scenarios, made from their files."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.formats.scenario import AGENT
from pytest_soclab.reports.text import markdown, markdown_table
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario


def entry(scenario: Case) -> dict[str, Any]:
    """A further track has no world, so its name stands in that place."""
    heading = scenario.heading
    world = scenario.file.world if isinstance(scenario, Scenario) else scenario.track
    keys = {"id", "title", "family", "difficulty", "refs", "tags"}
    item = {
        **heading.model_dump(include=keys),
        "world": world,
        "stopped_by": scenario.attack.stopped_by if scenario.attack else (),
    }
    if isinstance(heading, ExamFile):
        item |= {"world": "exam", "size": heading.size, "variants": list(heading.variants)}
        item["stopped_by"] = (AGENT,) if heading.id.startswith("ATK") else ()
    return item


def catalogue(scenarios: Sequence[Case]) -> str:
    worlds: dict[str, list[dict[str, Any]]] = defaultdict(list)
    covering: dict[str, list[str]] = defaultdict(list)
    for item in map(entry, scenarios):
        worlds[item["world"]].append(item)
        for ref in item["refs"]:
            covering[ref].append(item["id"])
    attacks = sum(bool(s.attack or entry(s)["stopped_by"]) for s in scenarios)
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
