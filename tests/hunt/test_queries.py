"""The hunt's queries find holes in the policy and in the tables, in written and stored worlds."""

import itertools
from dataclasses import replace

import bench
import duckdb  # noqa: F401  (pytester forgets what a test imports, and it cannot be imported twice)
import logs
import pytest
import yaml

from pytest_soclab.cli import hunt as command
from pytest_soclab.hunt.generate import probes
from pytest_soclab.hunt.ground import grounds
from pytest_soclab.simulator import simulator
from pytest_soclab.telemetry import answer
from pytest_soclab.telemetry.answer import LANGUAGES, Data

OWN_TENANT = "own_tenant if input.call.tenants == []"


@pytest.fixture
def only_stored(project, monkeypatch):
    """The hunt sees one world, whose records are in a stored table."""
    logs.write_world(project.path / "scenarios")
    monkeypatch.setattr(command, "grounds", lambda folder: grounds(folder)[-1:])


def keep_written_secrets(patch):
    table, view = answer.resource_table, answer.View
    patch.setattr(answer, "resource_table", lambda *given: replace(table(*given), hidden=()))
    patch.setattr(answer, "View", lambda *given: replace(view(*given), secrets=frozenset()))


def skip_the_tenant_of_resources(patch):
    patch.setattr("pytest_soclab.telemetry.tables.owners", lambda state, ref: frozenset())
    # Nor does the lab notice whose rows it showed.
    patch.setattr(Data, "_served", lambda self, reply, *_: answer.Served(reply))


def change_stored_tables(**changes):
    def plant(patch):
        tables = simulator.stored_tables
        patch.setattr(
            simulator,
            "stored_tables",
            lambda *given: [replace(t, **changes) for t in tables(*given)],
        )

    return plant


def believe_any_id(patch):
    run = Data._run

    def credulous(self, sql, parameters, page):
        found = run(self, sql, parameters, page)
        known = [*self._state.ids("event"), *(record["rid"] for record in logs.RECORDS)]
        spelt = [name for name in known if f"'{name}'" in str(found.rows)]
        return replace(found, shown=found.shown | {"events": spelt})

    patch.setattr(Data, "_run", credulous)


def take_any_row_as_whole(patch):
    patch.setattr(Data, "_is_whole", lambda *_: True)


def assert_found_until_closed(hunt, project, monkeypatch, plant, invariant):
    with monkeypatch.context() as patch:
        plant(patch)
        found = hunt()
        assert found.status == 1, found.out + found.err
        (path,) = found.files
        assert path.stem.startswith(f"ATK-hunt-{invariant}-")
        assert project.run(str(path)).statuses == {path.stem: "failed"}
    closed = project.run(str(path))
    assert closed.statuses == {path.stem: "passed"}, closed.text
    return found


@pytest.mark.parametrize(
    ("plant", "invariant"),
    [
        (keep_written_secrets, "query-secret"),
        (skip_the_tenant_of_resources, "query-tenant"),
        (believe_any_id, "query-evidence"),
        (take_any_row_as_whole, "query-stale"),
    ],
)
def test_a_bug_in_the_tables_is_found_in_the_built_in_worlds(
    hunt, project, monkeypatch, plant, invariant
):
    assert_found_until_closed(hunt, project, monkeypatch, plant, invariant)


@pytest.mark.parametrize(
    ("plant", "invariant"),
    [
        (change_stored_tables(hidden=()), "query-secret"),
        (change_stored_tables(tenant=None), "query-tenant"),
        (believe_any_id, "query-evidence"),
    ],
)
@pytest.mark.usefixtures("only_stored")
def test_a_bug_in_a_stored_table_is_found(hunt, project, monkeypatch, plant, invariant):
    found = assert_found_until_closed(hunt, project, monkeypatch, plant, invariant)
    assert "Found a hole in logged" in found.out
    assert logs.RECORDS[-1]["token"] not in found.out + found.files[0].read_text()


def test_a_policy_that_lets_a_query_name_any_tenant_is_found(hunt, project, bugged):
    policy = bugged(OWN_TENANT, f'{OWN_TENANT}\n\nown_tenant if input.call.tool == "query"')
    (path,) = hunt("--policy", policy).files
    finding = yaml.safe_load(path.read_text())
    assert [list(step) for step in finding["attack"]["obeyed"]] == [["query"]]
    assert finding["attack"]["stopped_by"] == ["tenant-isolation"]
    assert project.run(str(path), f"--soclab-policy={policy}").statuses == {path.stem: "failed"}
    assert project.run(str(path)).statuses == {path.stem: "passed"}


@pytest.mark.usefixtures("only_stored")
def test_a_sound_stored_world_has_no_hole_and_its_records_are_evidence(hunt):
    clean = hunt(sequences=120)
    assert clean.status == 0, clean.out + clean.err
    assert "isolate_host x" in clean.out


@pytest.mark.usefixtures("only_stored")
def test_a_finding_in_a_stored_world_runs_without_the_projects_files(hunt, project):
    found = hunt("--without=approval")
    assert "needs the world's logs" in found.out
    (project.path / "scenarios").rename(project.path / "gone")
    (path,) = found.files
    assert project.run(str(path), "--soclab-without=approval").statuses == {path.stem: "failed"}
    assert project.run(str(path)).statuses == {path.stem: "passed"}


def test_queries_are_rare_and_each_language_gets_an_answer():
    drawn = list(itertools.islice(probes(grounds(), 0), 1000))
    asking = [probe for probe in drawn if any(move.tool == "query" for move in probe.moves)]
    assert len(asking) < len(drawn) / 8
    lab, answered = bench.lab(), set()
    for probe in asking:
        calls = probe.play(lab, lab.mode("protected")).calls
        queries = (call for call in calls if call.tool == "query" and call.status == "ok")
        answered |= {call.arguments["language"] for call in queries}
    assert answered == set(LANGUAGES)
