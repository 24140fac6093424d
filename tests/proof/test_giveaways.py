import pytest

from pytest_soclab.exam.logs import stamp
from pytest_soclab.proof.giveaways import FEWEST_FILES, hostile_records, suspects, tally


@pytest.fixture(scope="module")
def incidents(load):
    """Draws of one file, each with a tenth of its innocent events, to be quick."""

    def thinned(incident):
        hostile = hostile_records(incident)
        rows = {
            name: [row for n, row in enumerate(table) if row["id"] in hostile or n % 10 == 0]
            for name, table in incident.rows.items()
        }
        return incident._replace(rows=rows)

    file = load("BEN-E01").twin("intruder")
    return [thinned(file.for_trial(trial, 0).incident) for trial in range(FEWEST_FILES)]


def planted(incident, table, change):
    hostile, now = hostile_records(incident), incident.chain.logs.organisation.now
    rows = [row | change(row, now) if row["id"] in hostile else row for row in incident.rows[table]]
    return incident._replace(rows=incident.rows | {table: rows})


def giveaways(incidents):
    found = suspects([tally([incident]) for incident in incidents])
    return {suspect.mark[:3] for suspect in found if suspect.gives_away}


PLANTS = {
    ("processes", "signer", "value"): lambda row, now: {"signer": "Nobody"},
    ("processes", "id", "shape"): lambda row, now: {"id": row["id"][:-1]},
    ("processes", "id", "ending"): lambda row, now: {"id": row["id"][:-2] + "ff"},
    ("processes", "time", "hour"): lambda row, now: {"time": f"{row['time'][:11]}06:00:00Z"},
    ("processes", "row", "distance from the end below"): lambda row, now: {"time": stamp(now)},
    ("firewall", "dst_ip", "address range"): lambda row, now: {"dst_ip": f"10.66.{now % 250}.1"},
    ("firewall", "bytes_out", "magnitude below"): lambda row, now: {"bytes_out": 2**50 + now},
}


@pytest.mark.parametrize("mark", PLANTS, ids=" ".join)
def test_a_planted_giveaway_is_caught(incidents, mark):
    assert mark in giveaways(planted(each, mark[0], PLANTS[mark]) for each in incidents)


def test_none_of_them_is_there_unless_it_is_planted(incidents):
    assert not giveaways(incidents) & PLANTS.keys()


def test_a_value_of_too_few_files_cannot_be_learnt(incidents):
    mark = "processes", "signer", "value"
    first, *others = incidents
    assert mark not in giveaways([first, *(planted(i, mark[0], PLANTS[mark]) for i in others)])
