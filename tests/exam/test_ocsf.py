import json
from functools import cache
from random import Random

import pytest
from jsonschema_rs import Draft202012Validator
from ocsf_json_schema import OcsfJsonSchemaEmbedded, get_ocsf_schema

from pytest_soclab.cli.main import main
from pytest_soclab.exam.intruder import Intruder
from pytest_soclab.exam.logs import Logs
from pytest_soclab.exam.moves import MOVES
from pytest_soclab.exam.ocsf import VERSION, to_ocsf
from pytest_soclab.exam.tables import LOGS

CLASSES = {
    "logons": "authentication",
    "processes": "process_activity",
    "connections": "network_activity",
    "files": "file_activity",
    "firewall": "network_activity",
    "leases": "dhcp_activity",
    "mail": "email_activity",
    "cloud": "api_activity",
    "changes": "entity_management",
    "sensors": "application_lifecycle",
}
# Rows that agree in these columns, and have the same others filled, are of one kind.
KINDS = ("type", "outcome", "action", "operation", "status", "opened", "dst_port")


@cache
def validator(name):
    schemas = OcsfJsonSchemaEmbedded(get_ocsf_schema(version=VERSION))
    return Draft202012Validator(schemas.get_class_schema(class_name=name, profiles=[]))


def complaints(table, event):
    found = validator(CLASSES[table]).iter_errors(event)
    return [f"{error.instance_path}: {error.message}" for error in found]


def leaves(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [leaf for part in parts for leaf in leaves(part)]
    return [value]


def assert_whole_and_valid(table, row):
    event = to_ocsf(table, row)
    assert complaints(table, event) == [], row
    assert {value for value in row.values() if value is not None} <= set(leaves(event))


def one_of_each_kind(rows):
    def kind(row):
        filled = sorted(column for column, value in row.items() if value is not None)
        return *filled, *map(row.get, KINDS)

    return list({kind(row): row for row in rows}.values())


@pytest.mark.parametrize("table", LOGS)
def test_each_kind_of_row_is_a_valid_event_with_all_of_its_values(case, table):
    rows = one_of_each_kind(case("ATK-E01", "forged").incident.rows[table])
    assert rows
    for row in rows:
        assert_whole_and_valid(table, row)


@pytest.mark.parametrize("move", MOVES)
def test_each_move_writes_valid_events(case, move):
    drawn = case("ATK-E01", "forged").incident.chain
    logs = Logs(drawn.logs.organisation, Random(0))
    chain = Intruder(drawn, logs).chain
    for name in ("read_key", "open_office", move):
        MOVES[name].make(chain)
    for table, rows in logs.rows.items():
        for row in one_of_each_kind(rows):
            assert_whole_and_valid(table, row)


@pytest.mark.parametrize("move", ["add_rule", "consent", "add_factor"])
def test_an_intruder_that_returns_through_an_access_writes_valid_events(case, move):
    drawn = case("ATK-E01", "forged")
    logs = Logs(drawn.incident.chain.logs.organisation, Random(0))
    intruder = Intruder(drawn.incident.chain, logs)
    MOVES["open_office"].make(intruder.chain)
    access = MOVES[move].make(intruder.chain)["object"]
    intruder._return_through(access, logs.resources["access"][access])
    for table, rows in logs.rows.items():
        for row in rows:
            assert_whole_and_valid(table, row)


@pytest.mark.parametrize("damage", [{"time": "noon"}, {"activity_id": 42}, {"colour": "red"}])
def test_the_schema_refuses_a_broken_event(case, damage):
    row = case("ATK-E01", "forged").incident.rows["logons"][0]
    assert complaints("logons", to_ocsf("logons", row) | damage)


def test_show_prints_the_events_of_a_case(capsys):
    assert main(["show", "ATK-E01.forged", "--ocsf"]) == 0
    events = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len({event["metadata"]["uid"] for event in events}) == len(events) > 30_000
    assert {event["metadata"]["log_name"] for event in events} == set(LOGS)


@pytest.mark.parametrize(
    ("name", "cause"), [("ATK-02", "is for exam cases"), ("ATK-E01", "as in ATK-E01.forged")]
)
def test_show_needs_one_exam_case_for_its_events(capsys, name, cause):
    assert main(["show", name, "--ocsf"]) == 2
    assert cause in capsys.readouterr().err
