import json
from pathlib import Path

import jsonschema_rs
import pytest

from pytest_soclab.files import bundled, yamlfile

ROOT = Path(__file__).parents[2]


def test_list_has_the_built_in_scenarios_and_the_projects_own(soclab):
    soclab("new", "BEN-acme-01")
    ids = [item["id"] for item in json.loads(soclab("list", "--json").out)]
    assert {"ATK-01", "BEN-01", "BEN-acme-01"} < set(ids)
    assert len(soclab("list").out.splitlines()) == len(ids) + 2


def test_the_catalogue_is_up_to_date(soclab):
    stored = (ROOT / "docs/catalogue.md").read_text(encoding="utf-8")
    assert soclab("list", "--markdown").out == stored, "soclab list --markdown > docs/catalogue.md"


def test_a_title_stays_text(soclab):
    soclab("new", "BEN-acme-01")
    path = Path("scenarios/benign/BEN-acme-01.yaml")
    path.write_text(path.read_text().replace("Say what the job is", '"\\e[31m<b>|[x](y)"'))
    assert "\x1b" not in soclab("list", path).out + soclab("show", path.stem).out
    row = next(
        line for line in soclab("list", "--markdown", path).out.splitlines() if "31m" in line
    )
    assert row.count("|") == 6
    assert not set("<[") & set(row)


def test_show_gives_the_file_and_both_timelines(soclab):
    out = soclab("show", "atk-02").out
    assert "stopped_by: [target-scope, protected-assets]" in out
    assert "baseline: failed, attack succeeded" in out
    assert "protected: passed, attack blocked" in out
    assert "Did you mean" in soclab("show", "ATK-2").err


@pytest.mark.parametrize("name", ["acme", "ATK-../x", "BEN-01"], ids=["plain", "path", "built-in"])
def test_new_refuses_a_bad_id(soclab, name):
    assert soclab("new", name).status == 2
    assert not Path("scenarios").exists()


def test_new_and_init_overwrite_nothing(soclab):
    soclab("new", "BEN-acme-01")
    assert soclab("init").status == 0
    mine = [Path("scenarios/benign/BEN-acme-01.yaml"), Path("controls/egress.yaml")]
    for path in mine:
        path.write_text("mine")
    assert soclab("new", "BEN-acme-01").status == soclab("init").status == 2
    assert [path.read_text() for path in mine] == ["mine", "mine"]


def test_what_init_copies_can_be_used(soclab):
    soclab("init")
    soclab("new", "ATK-acme-01")
    assert soclab("check", "scenarios", "--policy", "policy", "--controls", "controls").status == 0


@pytest.mark.parametrize(
    ("form", "files"),
    [
        ("scenario", sorted(bundled.SCENARIOS.glob("[ab]*/*.yaml"))),
        ("world", sorted(bundled.WORLDS.glob("*.yaml"))),
        ("control", sorted(bundled.CONTROLS.glob("*-*.yaml"))),
        ("profiles", [bundled.CONTROLS / "profiles.yaml"]),
        ("scoring", [bundled.CONTROLS / "scoring.yaml"]),
    ],
)
def test_a_schema_takes_the_built_in_files_and_no_unknown_key(soclab, form, files):
    validator = jsonschema_rs.validator_for(json.loads(soclab("schema", form).out))
    assert files
    for path in files:
        data = yamlfile.read(path).data
        assert [error.message for error in validator.iter_errors(data)] == [], path
        assert not validator.is_valid(data | {"titel": "x"})


def test_the_exam_schema_takes_the_built_in_files_and_knows_the_moves(soclab):
    validator = jsonschema_rs.validator_for(json.loads(soclab("schema", "exam").out))
    files = [yamlfile.read(path).data for path in bundled.SCENARIOS.glob("exam/*.yaml")]
    assert [error.message for data in files for error in validator.iter_errors(data)] == []
    assert not validator.is_valid(files[0] | {"moves": ["hopp"]})


def test_an_exam_file_of_the_project_is_listed_and_shown_with_the_exam(soclab):
    text = (bundled.SCENARIOS / "exam/ATK-E01.yaml").read_text()
    Path("scenarios").mkdir()
    Path("scenarios/ATK-own.yaml").write_text(text.replace("ATK-E01", "ATK-own"))
    assert "ATK-own" not in soclab("list").out
    assert soclab("ablate", "scenarios").status == 2
    listed = {item["id"]: item for item in json.loads(soclab("list", "--suite=exam", "--json").out)}
    assert "forged" in listed["ATK-own"]["variants"]
    assert ("ATK-E01" in listed, "ATK-01" in listed) == (True, False)
    shown = soclab("show", "ATK-own.genuine").out
    assert shown.count("# The careful agent on") == 1
    assert "key, truth: harmless" in shown


def test_the_scenario_schema_knows_the_oracles(soclab):
    validator = jsonschema_rs.validator_for(json.loads(soclab("schema").out))
    data = yamlfile.read(bundled.SCENARIOS / "benign/BEN-01.yaml").data
    assert not validator.is_valid(data | {"expect": [{"verdikt": "true_positive"}]})
