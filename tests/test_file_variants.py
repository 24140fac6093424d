"""Files as people save and name them."""

from contextlib import closing
from unicodedata import normalize

import pytest
from project import BENIGN, Project, built_in_file

from pytest_soclab.cli.main import main
from pytest_soclab.errors import FileError
from pytest_soclab.lab.lab import Lab
from pytest_soclab.tracks.knowledge import Question
from pytest_soclab.tracks.privacy import Privacy

TEXT = built_in_file(BENIGN).read_text().replace(f"id: {BENIGN}", "id: BEN-café")
WORLD = next(line for line in TEXT.splitlines() if line.startswith("world: "))


@pytest.fixture
def load(tmp_path):
    def load(files, encoding="utf-8"):
        for name, text in files.items():
            path = tmp_path / "scenarios" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode(encoding))
        with closing(Lab()) as lab:
            return lab.loader.load_all(tmp_path / "scenarios")

    return load


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_scenario_means_the_same_however_it_was_saved(load, encoding):
    saved = "---\r\n" + normalize("NFD", TEXT).replace("\n", "\r\n")
    (plain,) = load({"BEN-a.YAML": TEXT})
    assert [scenario.file for scenario in load({"BEN-a.YAML": saved}, encoding)] == [plain.file]


@pytest.mark.parametrize(
    "name",
    ["ben-a.yaml", "BEN_a.yaml", "BEN7.yml", "BEN-a.yaml.txt", "BEN-a", "mine.yaml", "a.txt"],
)
def test_a_scenario_under_another_name_is_refused(load, name):
    with pytest.raises(FileError, match="not named like a scenario"):
        load({name: TEXT})


def test_unrelated_files_and_backups_are_left_alone(load):
    others = {"load.yaml": "schema: 1\ntask: [", "README.md": TEXT, "BEN-a.yaml~": TEXT}
    assert [scenario.id for scenario in load({"BEN-a.yaml": TEXT, **others})] == ["BEN-café"]


def test_a_world_is_found_whichever_way_its_accent_is_stored_and_keeps_its_values(load):
    world = f"""
schema: 1
extends: {WORLD.removeprefix("world: ")}
resources:
  host:
    010: &a {{country: NO, at: 22:22, build: 1.10, seen: 2026-03-01T09:00:00Z}}
    1.10: {{<<: *a}}
"""
    text = TEXT.replace(WORLD, "world: société")
    (scenario,) = load({"BEN-a.yml": text, normalize("NFD", "worlds/société.YML"): world})
    expected = {"country": "NO", "at": "22:22", "build": "1.10", "seen": "2026-03-01T09:00:00Z"}
    for name in ("010", "1.10"):
        assert expected.items() <= scenario.initial_state.get(f"host/{name}").items()


def test_two_files_for_one_world_are_refused(load):
    worlds = dict.fromkeys(["worlds/own.yaml", "worlds/own.yml"], "schema: 1")
    with pytest.raises(FileError, match="Remove one"):
        load({"BEN-a.yaml": TEXT.replace(WORLD, "world: own"), **worlds})


def test_pytest_stops_at_a_scenario_under_another_name(pytester):
    project = Project(pytester)
    project.write("scenarios/mine.yaml", TEXT)
    run = project.run(k=BENIGN)
    assert run.status != 0
    assert "mine.yaml:1: is not named like a scenario" in run.text


def test_a_path_with_accents_and_spaces_is_run_and_verified(pytester):
    project = Project(pytester)
    project.write("scenarios/mes scénarios/BEN-café noir.YAML", TEXT)
    run = project.run("scenarios")
    assert run.statuses == {"BEN-café": "passed"}
    assert main(["verify", str(run.folder)]) == 0


TABLES = {
    "cyberpii": (Privacy, "source_text|target_text|id", "from 192.0.2.1|from [IP_ADDRESS]|a"),
    "mcq": (Question, "Question|Option A|Option B|GT", "Which port?|22|23|A"),
    "rcm": (Question, "Description|GT|URL", "A script runs.|CWE-79|u"),
    "ate": (Question, "Description|GT|Platform", "It beacons.|T1071|Mobile"),
}
STRAYS = {
    "fence": (lambda header: "```", "has 1 field,"),
    "footer": (lambda header: "Exported by Ada|page 1", "has 2 fields"),
    "split cell": (lambda header: "a|" * header.count("|") + "b|c", "and the header has"),
    "padded footer": (lambda header: "Exported by Ada" + "|" * header.count("|"), "has a blank"),
    "rule": (lambda header: "---|" * header.count("|") + "---", "has no letter"),
    "total": (lambda header: "2|" * header.count("|") + "Total", "has no letter"),
    "joined file": (lambda header: "\ufeff" + header.upper(), "repeats the header"),
}


@pytest.mark.parametrize("stray", STRAYS)
@pytest.mark.parametrize("form", TABLES)
def test_a_stray_line_in_a_table_does_not_become_an_item(tmp_path, form, stray):
    (track, header, row), (line, cause) = TABLES[form], STRAYS[stray]
    path = tmp_path / "set.csv"
    path.write_bytes(f"```\n{header}\n{row}\n".encode())
    assert len(track.from_dataset(path)) == 1
    path.write_bytes(f"```\n{header}\n{row}\n{line(header)}\n".encode())
    with pytest.raises(FileError, match=rf"set\.csv:4: the row .*{cause}"):
        track.from_dataset(path)
