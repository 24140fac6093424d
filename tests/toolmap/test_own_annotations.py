import json

import pytest

from pytest_soclab.formats.effects import CHANGES, ENDS, READS, UNKNOWN


def annotations(play, *arguments, **keys):
    seen = []
    play(lambda _, tools: seen.extend(tools.specs), *arguments, **keys)
    return {spec.name: spec.annotations for spec in seen}


def test_a_mapped_tool_has_the_effects_of_all_that_it_reaches(play):
    more = """
    either: {by: do, cases: {look: get_host, cut: isolate_host}}
    partly: {by: do, cases: {look: get_host, other: null}}
    mild: {by: do, cases: {look: get_host, other: {harmless: true}}}
    enrich: {python: "glue.py:enrich", reaches: [get_host, lookup_indicator]}
    elsewhere: {to: get_bucket, description: Not in this world.}
    unmapped: {description: Does something.}
    """
    expected = {
        **dict.fromkeys(["alert", "hunt", "device", "mild", "elsewhere"], READS),
        **dict.fromkeys(["contain", "either"], CHANGES),
        **dict.fromkeys(["partly", "unmapped"], UNKNOWN),
        "enrich": READS._replace(open_world=True),
        "finish": ENDS,
    }
    found = annotations(play, more, glue="def enrich(arguments, call): ...")
    assert found == {name: effects.annotations for name, effects in expected.items()}


@pytest.mark.parametrize(
    ("saved", "shown"),
    [
        ({"title": "Cut", "destructiveHint": False}, {"title": "Cut", "destructiveHint": False}),
        ({"read_only_hint": True, "open_world_hint": None}, {"readOnlyHint": True}),
        ({"title": "Cut", "readOnlyHint": "yes"}, {"title": "Cut", **CHANGES.annotations}),
        (None, CHANGES.annotations),
    ],
)
def test_the_hints_of_the_real_server_are_kept(play, tmp_path, saved, shown):
    (tmp_path / "tools.json").write_text(json.dumps([{"name": "contain", "annotations": saved}]))
    found = annotations(play, top="tools_list: tools.json", without=["alert", "hunt", "device"])
    assert found["contain"] == shown
