import hashlib
import json

import pytest

from pytest_soclab.record import events
from pytest_soclab.record.chain import BrokenChain, head, verified
from pytest_soclab.record.record import Record


@pytest.fixture
def lines():
    record = Record()
    record.add(events.Step())
    record.exchange("agent", "ask", {"question": "\u2028\ud800\n"}, lambda: {"status": "ok"})
    return list(record.lines)


def test_each_line_holds_the_hash_of_the_one_before(lines):
    hashes = [hashlib.sha256(line.encode("ascii")).hexdigest() for line in lines]
    assert [event["prev"] for event in verified(lines, hashes[-1])] == ["0" * 64, *hashes[:-1]]


def test_any_changed_character_breaks_the_chain(lines):
    text = "\n".join(lines)
    for at in range(len(text)):
        with pytest.raises(BrokenChain):
            verified(f"{text[:at]}~{text[at + 1 :]}".split("\n"), head(lines))


@pytest.mark.parametrize("order", [(), (0, 1), (1, 2), (0, 2), (0, 2, 1), (0, 1, 2, 2)])
def test_no_event_can_be_dropped_moved_or_added(lines, order):
    with pytest.raises(BrokenChain):
        verified([lines[index] for index in order], head(lines))


def test_an_empty_record_proves_nothing():
    with pytest.raises(BrokenChain):
        verified([], head([]))


def test_an_event_is_fixed_when_it_is_added():
    record, value = Record(), ["before"]
    record.add(events.Note(what="it", data={"value": value}))
    value[0] = "after"
    assert json.loads(record.lines[0])["data"]["value"] == ["before"]
