"""What both engines must do alike."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_soclab.errors import PolicyError, SoclabError
from pytest_soclab.gateway.decision import Decision

pytestmark = pytest.mark.usefixtures("engine_name")

ECHO = 'decision := {"effect": "deny", "reasons": [input.text]}'
FACTS = {"n": 3, "text": 'é"\\\n', "list": ["a", "b"], "map": {"a": 1, "b": False}, "none": None}


def test_a_portable_policy_runs_on_opa_only_when_it_is_on_the_path(load, engine_name):
    assert load(ECHO).name == engine_name


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("other := 1", "undefined"),
        ("decision := 1 if input.absent", "undefined"),
        ("decision := false", "malformed|undefined"),
        ("decision := true", "malformed"),
        ("decision := null", "malformed"),
        ('decision := "allow"', "malformed"),
        ('decision := {"effect": "allow"}', "malformed"),
        ('decision := {"effect": "Allow", "reasons": []}', "malformed"),
        ('decision := {"effect": "allow", "reasons": [1]}', "malformed"),
        ("decision := 1 if input.n\ndecision := 2 if input.n", "multiple outputs"),
    ],
)
def test_an_unusable_decision_is_an_error(load, rules, cause, capfd):
    with pytest.raises(PolicyError, match=cause):
        load(rules).decide(FACTS)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "rules",
    [
        "hit if count(input.n) > 0",
        "hit if not small\nsmall if count(input.n) < 2",
        "hit if c == 3\nc := 1 if input.n\nc := 2 if input.n",
        "hit if f(1) == 3\nf(_) := 1 if input.n\nf(_) := 2 if input.n",
    ],
)
def test_a_failing_helper_is_an_error_and_not_a_skipped_rule(holds, rules):
    with pytest.raises(PolicyError, match=r"operand 1 must be|multiple outputs"):
        holds(rules, FACTS)


@pytest.mark.parametrize(
    "rule",
    [
        "hit if input.n == == 3",
        "hit if { input.n ]",
        'hit := "open',
        "hit { input.n }",
        "hit if helpr",
        "hit if helpr(1)",
        "hit if not helpr",
        "hit if helper(1, 2)",
        "hit if startswith(input.text)",
        "hit if hit",
        "hit if data.lists.blocked",
        "hit if data.soclab.helpr(1)",
    ],
)
def test_a_broken_policy_is_refused_with_file_and_line(load, rule, capfd):
    with pytest.raises(SoclabError, match=r"mine\.rego:4:"):
        load(f"# café\nhelper(x) if x == 1\n{rule}", {"a/mine.rego": "package other\nx := 1\n"})
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "rules",
    [
        "import rego.v1\nhit if input.n > -1",
        "import input.map as m\nhit if m.a == 1",
        'hit if input["map"].a == 1',
        'hit if object.get(input, "n", 0) == 3',
        'hit if object.get(input.map, ["a"], 0) == 1',
        'hit if "b" in object.keys(input.map)',
        "hit if f(1) == 2\nf(x) := y if y := x + 1",
        "hit if f(1, [2, 3])\nf(\n\ta,\n\tb,\n) if a < count(b)",
        "default f(_) := true\nf(x) := false if x == 1\nhit if f(2)",
        "hit if {\n\tevery x in input.list { is_string(x) }\n}",
        "hit if {\n\tsome k, v in input.map\n\tv == false\n\tk == `b`\n}",
        'hit if {\n\tsome i\n\tinput.list[i] == "b"\n}',
        'hit if input.list[_] == "b"',
        "hit if {\n\t[a, b] := input.list\n\ta != b\n}",
        'hit if {\n\tinput.n\n\t{x | some x in input.list} == {"a", "b"}\n}',
        "hit if count({k: v | some k, v in input.map}) == 2",
        "hit if {\n\tx = input.n\n\tx == 3\n}",
        'hit if "a" in s\ns contains x if some x in input.list',
        "hit if o.a == 0\no[k] := i if some i, k in input.list",
        "hit if limits.low == 1\nlimits.low := 1",
        "hit if r == 2\nr := 1 if input.absent\nelse := 2",
        'hit if input.text != "a - b * regex.match(c)" # lower(x) - 1',
        'hit if startswith(input.text, "é\\"")',
        'hit if sprintf("%s-%d", ["a", input.n]) == "a-3"',
        "hit if { is_array(input.list); is_object(input.map) }",
        "hit if { is_boolean(input.map.b); is_null(input.none); not is_null(input.n) }",
        "hit if one with input.n as 1\none if input.n == 1",
    ],
)
def test_ordinary_portable_rego_runs(holds, rules):
    assert holds(rules, FACTS)


def test_packages_import_each_other_and_tests_are_left_out(holds):
    files = {
        "lib/mine.rego": "package lib\nbig(x) if x > 2\nlimit := 3\n",
        "mine_test.rego": "package soclab\ntest_it if lower(`A`) == `a`\n",
    }
    rules = "import data.lib\nhit if { lib.big(input.n); data.lib.limit == 3 }"
    assert holds(rules, FACTS, files)


def test_data_files_are_merged_under_their_folders(holds):
    files = {
        "data.json": '{"lists": {"hosts": ["é"]}}',
        "lists/data.yaml": "limit: 1.50\nsince: 2030-01-02\n",
    }
    rules = 'hit if { "é" in data.lists.hosts; data.lists.limit < 2; is_string(data.lists.since) }'
    assert holds(rules, FACTS, files)


def test_misspelt_data_gets_a_suggestion(load):
    with pytest.raises(SoclabError, match=r"Did you mean 'data\.lists\.hosts'"):
        load("import data.lists\nhit if lists.host", {"lists/data.json": '{"hosts": []}'})


@pytest.mark.parametrize("name", ["own.REGO", "own.rego.txt", "data.JSON", "data.yaml.txt"])
def test_a_nearly_named_file_is_not_skipped(load, name):
    with pytest.raises(SoclabError, match=f"{name}: would not be read. Rename"):
        load(ECHO, {name: ""})


@pytest.mark.parametrize(
    "word", ["NO", "on", "y", "010", "089", "0x1F", "1_000", "1e3", ".5", "+1"]
)
def test_data_that_opa_would_not_read_as_it_looks_is_refused(load, word):
    with pytest.raises(SoclabError, match=r"data.yaml:2: OPA does not read"):
        load(ECHO, {"data.yaml": f"quoted: '{word}'\nbare: [{word}]\n"})


def test_awkward_text_comes_back_unchanged(load):
    engine = load(ECHO)
    for text in ["", '"quoted"', "a\\b", "a\0b", "\n\t", "é\u202e😀", "x" * 30_000]:
        assert engine.decide({"text": text}) == Decision("deny", (text,))


@pytest.mark.parametrize("value", [1.5e-300, 1 - 2**53, [{}, [], {"": None}], {'a"\\\n': "`${"}])
def test_an_awkward_fact_that_the_policy_does_not_read_changes_nothing(holds, value):
    assert holds("hit if input.n == 3", {"unread": value, **FACTS})


def test_threads_get_their_own_answers(load):
    engine = load(ECHO)
    texts = [str(number) for number in range(200)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda text: engine.decide({"text": text}).reasons[0], texts))
    assert answers == texts


def test_an_engine_still_decides_after_an_error(load):
    engine = load('decision := {"effect": "allow", "reasons": []} if count(input.x) == 0')
    with pytest.raises(PolicyError):
        engine.decide({"x": 1})
    assert engine.decide({"x": []}).effect == "allow"


def test_an_error_about_a_value_in_the_policy_names_its_line(holds):
    with pytest.raises(SoclabError, match=r"mine\.rego:2"):
        holds("hit if count(3) > 0", FACTS)


@pytest.mark.parametrize(
    "rules",
    [
        "hit if is_object(input.map)",
        "hit if not input.map == null",
        "hit if not is_object(input.list)",
        "hit if input.none == null",
        "hit if { is_object(input.map); input.map.a == 1 }",
        "hit if { is_object(input.map); count(input.map) == 2 }",
        'hit if is_object({"x": input.map}) == (count(input.map) == 2)',
    ],
)
def test_a_policy_can_test_the_shape_of_a_fact(holds, rules):
    assert holds(rules, FACTS)
