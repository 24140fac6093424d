import shutil

import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.files import bundled
from pytest_soclab.gateway.decision import Decision
from pytest_soclab.gateway.policy.choose import open_engine


def test_the_built_in_policy_is_embedded_even_with_opa_at_hand(with_opa):
    assert open_engine().name == "embedded"


def test_a_single_file_is_a_policy(engine_name, tmp_path):
    path = tmp_path / "one.rego"
    path.write_text('package soclab\ndecision := {"effect": "deny", "reasons": ["x"]}\n')
    engine = open_engine(path)
    assert engine.decide({}) == Decision("deny", ("x",))
    engine.close()


def test_a_control_can_be_added_to_a_copy_of_the_built_in_policy(engine_name, load, tmp_path):
    shutil.copytree(bundled.POLICY, tmp_path, dirs_exist_ok=True)
    engine = load('violations contains "no-mail" if input.call.tool == "get_mail"')
    for tool, decision in [("get_mail", ("deny", ("no-mail",))), ("get_host", ("allow", ()))]:
        call = {"tool": tool, "does": "read", "risk": "low"}
        facts = {"version": 1, "authority": "L4", "controls": {}, "call": call, "write": None}
        assert engine.decide(facts) == Decision(*decision)


def test_a_folder_without_a_policy_is_refused(tmp_path):
    with pytest.raises(FileError, match="does not exist"):
        open_engine(tmp_path / "absent")
    with pytest.raises(FileError, match=r"holds no \.rego file"):
        open_engine(tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"data.json": "{\n,"}, r"data\.json:2: not valid JSON"),
        ({"data.yaml": "a: [1"}, r"data\.yaml:\d: not valid YAML"),
        ({"data.json": "[]"}, "must be a mapping"),
        ({"a.json": '{"z": 1}', "z/b.json": "{}"}, r"b\.json: sets data\.z"),
    ],
)
def test_bad_data_is_refused(load, files, cause):
    with pytest.raises(FileError, match=cause):
        load("x := 1", files)
