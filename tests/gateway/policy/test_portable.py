import pytest

from pytest_soclab.errors import FileError
from pytest_soclab.files import bundled
from pytest_soclab.gateway.policy.portable import require_portable
from pytest_soclab.gateway.policy.source import read_policy

FOREIGN = {
    "net.cidr_contains": 'net.cidr_contains("192.0.2.0/24", "192.0.2.1")',
    "regex.match": 'regex.match("(?i)A", "a")',
    "lower": 'lower("É") == "é"',
    "contains": 'contains("abc", "b")',
    "mul": "input.n * 2 == 6",
    "minus": "input.n - 1 == 2",
    "or": "count({1} | {2}) == 2",
}


@pytest.mark.parametrize("name", FOREIGN)
def test_a_foreign_builtin_is_refused_by_name_with_how_to_get_opa(without_opa, load, name):
    with pytest.raises(FileError, match=rf"mine\.rego:3: .*builtin {name} .*conda-forge opa"):
        load(f"import future.keywords.contains\nhit if {FOREIGN[name]}")


def test_foreign_builtins_run_on_opa(with_opa, holds):
    assert holds(f"hit if {{ {'; '.join(FOREIGN.values())} }}", {"n": 3})


def test_a_rule_of_another_package_does_not_excuse_a_builtin(without_opa, load):
    with pytest.raises(FileError, match="builtin lower"):
        load("hit if lower(input.x)", {"lib.rego": "package lib\nlower(x) := x\n"})


@pytest.mark.parametrize("use", ["in_scop", "not in_scop", "in_scop(1)", "1 in [in_scop]"])
def test_a_misspelt_helper_gets_a_suggestion(without_opa, load, use):
    with pytest.raises(FileError, match="Did you mean 'in_scope'"):
        load(f"in_scope := true\nhit if {use}")


@pytest.mark.parametrize(("spelt", "plain"), [(r"\u00e9", "é"), (r"a\/b", "a/b")])
def test_an_escape_that_would_never_match_is_refused(without_opa, load, spelt, plain):
    with pytest.raises(FileError, match=f'as "{plain}"'):
        load(f'hit if input.x == "{spelt}"')


def test_the_built_in_policy_is_portable_until_a_foreign_rule_is_added(tmp_path):
    source = read_policy(bundled.POLICY)
    require_portable(source)
    source.modules[tmp_path / "more.rego"] = "package soclab\nnow := time.now_ns()\n"
    with pytest.raises(FileError, match=r"time\.now_ns"):
        require_portable(source)


@pytest.mark.parametrize("use", ["[1 == 2][0] == false", '{"a": [1 > 2]}.a == [false]'])
def test_a_comparison_in_an_indexed_literal_is_refused(without_opa, load, use):
    with pytest.raises(FileError, match=r"mine\.rego:2: give a literal with a comparison a name"):
        load(f"hit if {use}")
