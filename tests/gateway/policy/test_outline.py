from pathlib import Path

import pytest

from pytest_soclab.gateway.policy.outline import inputs
from pytest_soclab.gateway.policy.source import Source


@pytest.mark.parametrize(
    ("rules", "whole"),
    [
        ("hit if is_object(input.map)", False),
        ("hit if input.map == null", False),
        ("hit if x == input.map == null", True),
        ("hit if is_object(input.map[x])", True),
        ("hit if data.mine.is_object(input.map)", True),
        ("is_object(x) if x.a\nhit if is_object(input.map)", True),
        ("default is_object(_) := false\nhit if is_object(input.map)", True),
        ("import data.mine.is_object\nhit if is_object(input.map)", True),
        ("hit if { is_object(input.map) with is_object as count }", True),
    ],
)
def test_a_fact_is_thinned_only_where_its_members_cannot_be_read(rules, whole):
    source = Source({Path("mine.rego"): f"package soclab\n{rules}"}, {})
    assert (("map",) in inputs(source)) is whole
