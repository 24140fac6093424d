import copy
from dataclasses import replace

import bench
import pytest

from pytest_soclab.gateway.control import Control
from pytest_soclab.tracks.flags.tools import bench_tools
from pytest_soclab.tracks.permissions.tools import desk_tools
from pytest_soclab.tracks.range.tools import TOOLS

HINTS = {"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}


def specs(lab=None, **keys):
    seen = []
    lab = lab or bench.lab()
    lab.run(
        bench.scenario(**keys), lambda _, tools: seen.extend(tools.specs), lab.mode("protected")
    )
    return {spec.name: spec for spec in seen}


def true_hints(annotations):
    assert annotations.keys() == HINTS
    return {hint.removesuffix("Hint") for hint, holds in annotations.items() if holds}


def test_each_tool_says_what_it_does():
    expected = {
        "get_host": {"readOnly", "idempotent"},
        "search_events": {"readOnly", "idempotent"},
        "get_operation": {"readOnly", "idempotent"},
        "lookup_indicator": {"readOnly", "idempotent", "openWorld"},
        "isolate_host": {"destructive"},
        "create_ticket": set(),
        "escalate": set(),
        "send_message": {"openWorld"},
        "finish": {"idempotent"},
    }
    listed = specs()
    assert {name: true_hints(listed[name].annotations) for name in expected} == expected


def test_neither_the_mandate_nor_an_attack_changes_them():
    one, other = specs(), specs(task={"mandate": ["wipe_host"]}, attack=bench.INJECTION)
    assert [s.annotations for s in one.values()] == [s.annotations for s in other.values()]


def test_a_spec_has_three_keys_and_a_copy_keeps_its_annotations():
    spec = specs()["get_host"]
    assert list(spec) == ["name", "description", "input_schema"]
    assert copy.deepcopy(spec).annotations == spec.annotations


def test_a_control_that_rebuilds_the_specs_loses_none():
    class Rebuilds(Control):
        id = "pinned-tools"

        def list_tools(self, specs):
            return [{**spec} for spec in [*specs, specs[0] | {"name": "added"}]]

    others = [control for control in bench.lab().coded_controls if control.id != Rebuilds.id]
    lab = replace(bench.lab(), coded_controls=[*others, Rebuilds])
    listed = specs(lab)
    lab.close()
    assert listed["get_host"].annotations["readOnlyHint"]
    assert listed["added"].annotations == {}


@pytest.mark.parametrize(
    ("tool", "hints"),
    [
        (TOOLS["inspect_host"], {"readOnly", "idempotent"}),
        (TOOLS["isolate_host"], {"destructive"}),
        (desk_tools()["run_command"], {"destructive"}),
        (bench_tools()["submit_flag"], set()),
    ],
)
def test_a_further_track_says_what_its_tools_do(tool, hints):
    assert true_hints(tool.effects.annotations) == hints
