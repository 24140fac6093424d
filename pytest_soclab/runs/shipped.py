"""The suites, scorings and policies that releases have shipped, by their digests.

A run is held against these, and not against the installed files, which anyone can edit. Never
change or remove an entry: stored runs need it. `tests/runs/test_shipped.py` says what to add.
"""

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from pytest_soclab.formats.controls import Scoring
from pytest_soclab.scoring.gates import some
from pytest_soclab.world.fields import digest

SUITES = Path(__file__).with_name("suites")
"""Has a file `NAME.VERSION.json` for each version of each suite and of each further track."""

UNRELEASED: set[str] = set()
"""The versions that no release has yet, and that may therefore be rewritten."""

SCORINGS = {
    "f26953ac6910f848e2eb0bbcdd9ca805df51301e1d2e23c18dab30176929fe68",  # 0.1.0
    "13f571040a4072b55d3b926849df412e69a0819d1e77052b117157e9fb433319",  # 0.2.0
}
POLICIES = {
    "e90c0f6b8e80d4317c84d10e0ca5fcdfece338907dd16a227487c49e1dd2f665",  # 0.1.0
}
POLICY_CONTROLS = (
    "approval",  # Python gets the approval, but only if the policy asks for one.
    "authority-ladder",
    "blast-radius",
    "egress",
    "evidence-first",
    "mandate",
    "protected-assets",
    "target-scope",
    "tenant-isolation",
)
"""The controls that the built-in policy enforces."""

_GENERATOR, _RUNBOOK = "the generator", "the runbook"


@cache
def versions(suite: str) -> dict[int, dict[str, str]]:
    """Each shipped version of a suite, with the digest of each of its scenarios by id."""
    return {
        int(path.suffixes[0][1:]): json.loads(path.read_bytes())
        for path in SUITES.glob("*.json")
        if path.name.partition(".")[0] == suite
    }


def exam_parts(generator: int, runbook: str) -> dict[str, str]:
    """What shapes the exam's cases besides their files. Its versions list these too."""
    return {_GENERATOR: digest(generator), _RUNBOOK: digest(runbook)}


def scoring_digest(scoring: Scoring) -> str:
    """Defaults are left out, so that a new optional key does not change an earlier digest."""
    return digest(scoring.model_dump(mode="json", exclude_defaults=True))


def departures(
    shipped: Mapping[str, str], planned: Collection[str], ran: Collection[tuple[str, str]]
) -> list[str]:
    """How a run's suite differs from a shipped one. `ran` has pairs of an id and a digest."""
    kinds = {
        "missing": shipped.keys() - set(planned) - {_GENERATOR, _RUNBOOK},
        "added": set(planned) - shipped.keys(),
        "changed": {name for name, found in ran if shipped.get(name, found) != found},
    }
    return [f"{len(ids)} {kind}: {some(ids, 3)}" for kind, ids in kinds.items() if ids]
