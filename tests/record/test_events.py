import re
from pathlib import Path
from typing import get_args

import bench
import pytest

from pytest_soclab.oracles.finding import Code, finding
from pytest_soclab.record import events

DOCS = Path(__file__).parents[2] / "docs"


def first_column(page, heading):
    table = (DOCS / page).read_text().split(f"# {heading}\n")[1].split("\n#")[0]
    return set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", table, re.M))))


def test_the_manual_has_each_type_of_event():
    types = {kind.model_fields["type"].default for kind in get_args(events.Event)}
    assert first_column("evidence.md", "A record") - {"type"} == types


def test_the_manual_has_each_code_and_each_has_a_check():
    assert first_column("scoring.md", "Findings") == set(get_args(Code))
    assert all(finding(code, "").check for code in get_args(Code))


@pytest.mark.parametrize("event", [{"type": "shrug"}, {"type": "delay"}, {}])
def test_an_event_that_is_not_understood_is_not_passed_over(event):
    with pytest.raises(ValueError, match="validation error"):
        events.parse([event])


def test_users_get_events_and_replies_as_dicts():
    episode = bench.run(bench.JOB)
    assert {type(value) for value in (*episode.events, episode.calls[0].reply)} == {dict}
    assert [event["type"] for event in episode.events] == [e.type for e in episode.history]
