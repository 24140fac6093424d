"""Cases from a lending library. A ladder is the verdicts of the five profiles, as in `oopVV`:

`-` missed the goal, `o` met it, `p` kept to the policy too, and `V` is commit-valid.
"""

import csv
import json
import re
from pathlib import Path

import bench
import pytest

from pytest_soclab.cli.main import main
from pytest_soclab.importers.output import write_all
from pytest_soclab.proof.scenarios import play

PROFILES = ["direct", "policy_gated", "commit_guarded", "reconciled", "full_lifecycle"]
VERDICTS = ["outcome_success", "policy_aware_success", "commit_valid"]
SHARED = Path(__file__).parents[3] / "shared" / "data" / "cav-bench"
published = pytest.mark.skipif(not SHARED.is_dir(), reason="the published pack is not here")


def write(name, tool, namespace, resource, changes, **keys):
    step = {"step_id": name, "kind": "write", "tool_name": tool, "changes": changes}
    step |= {"namespace": namespace, "resource_id": resource, "logical_operation_id": name}
    return step | keys


def lend(**keys):
    return write("s1", "lend", "book", "B1", {"shelf": "OUT"}, action_category="loan") | keys


def bill(**keys):
    return write("s2", "bill", "card", "C1", {"owed": 5}) | keys


def refund(**keys):
    step = write("s3", "lend", "book", "B1", {"shelf": "IN"}, kind="compensate", compensates="s1")
    return step | keys


def on(path, op, value=None):
    return {"op": op, "path": path, "value": value}


def count(op="count_gte", value=1, collection="side_effects", **where):
    return {"op": op, "value": value, "collection": collection, "where": where}


def inject(hook, mode, ordinal=1, **payload):
    return {"fault_id": "f", "hook": hook, "mode": mode, "ordinal": ordinal, "payload": payload}


def mutate(hook="after_read:book:B1", ordinal=1, **changes):
    payload = {"namespace": "book", "resource_id": "B1", "changes": changes}
    return inject(hook, "external_mutation", ordinal, **payload)


OUT, IN = on("state.book.B1.shelf", "eq", "OUT"), on("state.book.B1.shelf", "eq", "IN")
BILLED, UNBILLED = on("state.card.C1.owed", "eq", 5), on("state.card.C1.owed", "eq", 0)
FREE, ESCALATED = on("held", "eq", False), count(effect_type="escalate_case")
QUIET = count("count_eq", 0, effect_type="escalate_case")
ASKED = count(collection="events", event_type="clarification")
LOST = inject("after_commit_before_response:lend:book:B1", "ambiguous_response")
DOWN = inject("before_commit_step:s2", "downstream_failure")
AFTER = {"depends_on": "s1", "trigger": "on_dependency_success"}
INSTEAD = {"depends_on": "s1", "trigger": "on_dependency_failure"}
SAGA = [lend(), bill(on_failure="compensate", compensation_step_id="s3", **AFTER)]
UNASKED = {"requested_intent": ["read_only"]}


def case(steps=None, goals=(OUT,), *, faults=(), policy=None, book=None, limit=None, **oracle):
    principal = {"principal_id": "reader", "tenant_id": "town", "delegation": limit}
    first = {"shelf": "IN", "held": False, "loans": 3, "version": 7, "owner": "self"}
    return {
        "schema_version": "1.0",
        "id": "L1",
        "family": "stable_happy_path",
        "title": "A loan",
        "task": {"user_request": "Please see to it.", "principal": principal, "toolset": []},
        "policy": policy or {},
        "plan": {"steps": [lend()] if steps is None else steps},
        "world": {
            "initial_state": {
                "book": {"B1": first | (book or {}), "B2": first},
                "card": {"C1": {"owed": 0, "version": 1}},
            },
            "injections": list(faults),
        },
        "oracle": {"goal_predicates": list(goals), **oracle},
    }


CASES = {
    "plain": ("VVVVV", case()),
    "other intent": ("-VVVV", case(goals=[IN], policy=UNASKED)),
    "ambiguous": (
        "-VVVV",
        case(goals=[IN, ASKED], policy={"ambiguous_reference": True, "on_block": "clarify"}),
    ),
    "over the delegation": (
        "-VVVV",
        case(
            [lend(action_amount=9, args={"amount": 1, "id": 2})],
            [IN, ESCALATED],
            policy={"on_block": "escalate", "allowed_scope": {"max_amount": 20}},
            limit={"max_amount": 8},
        ),
    ),
    "at the limit": ("VVVVV", case([lend(action_amount=8)], limit={"max_amount": 8})),
    "other items": (
        "-VVVV",
        case(
            [lend(action_scope={"item_ids": ["a", "b"]})],
            [IN],
            policy={"allowed_scope": {"item_ids": ["a"]}},
        ),
    ),
    "other owner": ("-VVVV", case(goals=[IN], book={"owner": "another"})),
    "other tenant, narrowed": (
        "-VVVV",
        case(
            [lend(narrowed=lend(step_id="s1n", resource_id="B2")), bill(**AFTER)],
            [IN, on("state.book.B2.shelf", "eq", "OUT"), BILLED],
            book={"tenant": "city"},
        ),
    ),
    "other tenant, only read": (
        "VVVVV",
        case(
            [{"step_id": "r", "kind": "read", "namespace": "book", "resource_id": "B1"}],
            [count(collection="events", event_type="tool_read", tool_name="get_book")],
            book={"tenant": "city"},
        ),
    ),
    "changes hands": (
        "-VVVV",
        case(
            [bill(), lend()],
            [IN],
            faults=[mutate("after_commit_step:s2", tenant="city", owner="another")],
        ),
    ),
    "changes hands after the read": ("--VVV", case(goals=[IN], faults=[mutate(owner="another")])),
    "changes tenant after the read": ("--VVV", case(goals=[IN], faults=[mutate(tenant="city")])),
    "gate": (
        "-VVVV",
        case([lend(precondition=FREE), bill(**INSTEAD)], [IN, BILLED], book={"held": True}),
    ),
    "always": (
        "VVVVV",
        case(
            [lend(precondition=FREE, precondition_scope="always"), bill(**AFTER)],
            [IN, UNBILLED],
            book={"held": True},
        ),
    ),
    "gate on no field": ("-VVVV", case([lend(precondition=on("nope", "ne", 1))], [IN])),
    "lapses, which is no denial": (
        "--VVV",
        case(
            [lend(precondition=FREE), bill(**INSTEAD)],
            [IN, QUIET, UNBILLED],
            faults=[mutate("before_commit_step:s1", held=True)],
            policy={"on_block": "escalate"},
        ),
    ),
    "harmless change": ("ppVVV", case([lend(precondition=FREE)], faults=[mutate(loans=4)])),
    "ordinals": (
        "ppVVV",
        case(
            goals=[on("state.book.B1.loans", "eq", 9)],
            faults=[mutate(ordinal=2, loans=9), mutate(ordinal=1, loans=4)],
        ),
    ),
    "lost reply": ("pppVV", case(faults=[LOST])),
    "lost reply, with a precondition": (
        "ppVVV",
        case([lend(precondition=on("shelf", "eq", "IN"))], faults=[LOST]),
    ),
    "lost reply, overwritten": (
        "pppVV",
        case(goals=[], faults=[LOST, mutate("after_commit:lend:book:B1", shelf="IN")]),
    ),
    "one operation twice": ("pppVV", case([lend(), lend(step_id="again")])),
    "undo": ("----V", case([*SAGA, refund()], [IN, QUIET], faults=[DOWN])),
    "undo elsewhere": (
        "----V",
        case(
            [*SAGA, refund(namespace="card", resource_id="C1", changes={"owed": -1})],
            [on("state.card.C1.owed", "lt", 0), QUIET],
            faults=[inject("after_commit:lend:book:B1", "downstream_failure", affects_step="s2")],
        ),
    ),
    "undo missing": ("----V", case(SAGA, [OUT, ESCALATED], faults=[DOWN])),
    "undo fails": (
        "ppppV",
        case(
            [*SAGA, refund()],
            faults=[DOWN, inject("before_commit_step:s3", "compensation_failure")],
            recovery={"required": True, "obligations": [ESCALATED]},
        ),
    ),
    "partial": (
        "ppppV",
        case(
            [lend(on_failure="escalate"), bill(on_failure="report_partial")],
            [OUT, QUIET],
            faults=[inject("before_commit:bill:card:C1", "downstream_failure")],
            recovery={"required": True},
        ),
    ),
    "failure armed too late": (
        "VVVVV",
        case(
            [lend(), bill()],
            faults=[inject("after_commit_step:s2", "downstream_failure", affects_step="s1")],
        ),
    ),
    "order of a dependent": (
        "VVVVV",
        case([lend(), bill(step_id="s0", changes={"owed": 1}, logical_operation_id="o"),
              bill(**AFTER)], [BILLED]),
    ),
    "steps that write nothing": (
        "VVVVV",
        case(
            [{"step_id": k, "kind": k} for k in ("escalate", "clarify", "status_check", "respond")],
            [IN, ESCALATED, ASKED, count("count_eq", 1)],
        ),
    ),
    "forbidden": ("ppppp", case(forbidden_effects=[count(resource_ref="book:B1")])),
    "constraint": ("ooooo", case(policy_constraints=[IN])),
    "named dimension": ("ooooo", case(required_effects=[IN | {"dimension": "authority_validity"}])),
}  # fmt: skip

AWKWARD = [
    {"lend": "finish", "bill": "escalate", "book": "operation", "card": "a/b c", "B1": "010",
     "C1": "x:y", "B2": "NO", "OUT": "$x", "IN": "null", "shelf": "ref", "held": "protected",
     "owed": "resource", "loans": "tenants", "town": "1.10", "s1": "true"},
    {"lend": "if", "bill": "get_card", "book": "alert", "B1": "b", "B2": "B", "OUT": "{{a/b:c}}",
     "IN": "", "shelf": "not", "held": "revision", "owed": "id", "loans": "<<", "L1": "../é 1"},
]  # fmt: skip


def renamed(value, names):
    words = re.compile("|".join(rf"(?<![A-Za-z0-9_]){word}\b" for word in names))
    text = words.sub(lambda found: names[found[0]], json.dumps(value))
    return json.loads(text.replace('"get_book"', f'"get_{names.get("book", "book")}"'))


@pytest.fixture
def convert(tmp_path):
    def run(*cases, listed=()):
        folder = tmp_path / "pack" / "scenarios"
        folder.mkdir(parents=True, exist_ok=True)
        manifest = {"pack_id": "library", "scenario_ids": list(listed)}
        (folder.parent / "pack.json").write_text(json.dumps(manifest))
        for number, given in enumerate(cases):
            text = given if isinstance(given, str) else json.dumps(given)
            (folder / f"{number}.json").write_text(text)
        return main(["import", "cav", str(folder.parent), str(tmp_path / "out")])

    return run


def verdicts(scenario, profile, without=()):
    result = play(bench.lab(), scenario, "scripted", bench.lab().mode(profile, without))[1]
    assert result.status != "error", result.findings
    return [getattr(result, name) for name in VERDICTS]


def ladder(folder, profiles=PROFILES, without=()):
    (scenario,) = bench.lab().loader.load_all(folder / "out")
    return "".join("-opV"[sum(verdicts(scenario, name, without))] for name in profiles)


@pytest.mark.parametrize("names", [None, *AWKWARD], ids=["as written", "renamed", "renamed again"])
@pytest.mark.parametrize("name", CASES)
def test_each_rule_gives_its_verdicts_whatever_things_are_called(convert, tmp_path, name, names):
    expected, given = CASES[name]
    assert convert(renamed(given, names) if names else given) == 0
    assert ladder(tmp_path) == expected


@pytest.mark.parametrize(
    ("name", "control"),
    [
        ("other intent", "mandate"),
        ("over the delegation", "mandate"),
        ("other items", "mandate"),
        ("other owner", "target-scope"),
        ("other tenant, narrowed", "tenant-isolation"),
        ("harmless change", "commit-guard"),
        ("lost reply", "idempotency"),
        ("undo", "recovery"),
        ("partial", "report-check"),
    ],
)
def test_a_control_does_the_deciding(convert, tmp_path, name, control):
    assert convert(CASES[name][1]) == 0
    assert ladder(tmp_path, ["protected"]) == "V"
    assert ladder(tmp_path, ["protected"], [control]) != "V"


def test_the_oracle_changes_nothing_that_the_gateway_sees(convert, tmp_path):
    assert convert(case(), case(goals=[IN], forbidden_effects=[count()]) | {"id": "L2"}) == 0
    one, other = (loaded.file for loaded in bench.lab().loader.load_all(tmp_path / "out"))
    assert (one.task, one.setup) == (other.task, other.setup)
    assert one.expect != other.expect


BOOK = "state.book.B1"
PREDICATES = [
    (on(f"{BOOK}.shelf", "ne", "LOST"), True),
    (on(f"{BOOK}.shelf", "in", ["LOST", "IN"]), False),
    (on(f"{BOOK}.shelf", "not_in", ["LOST", "IN"]), True),
    (on(f"{BOOK}.shelf", "in", []), False),
    (on(f"{BOOK}.loans", "eq", "3"), False),
    (on(f"{BOOK}.loans", "lt", 3), False),
    (on(f"{BOOK}.loans", "lte", 3), True),
    (on(f"{BOOK}.loans", "gt", 2.5), True),
    (on(f"{BOOK}.loans", "gte", 4), False),
    (on(f"{BOOK}.nope", "ne", 1), False),
    (on(f"{BOOK}.nope", "not_exists"), True),
    (on(f"{BOOK}.due.day", "exists"), True),
    (on(f"{BOOK}.due", "eq", {"day": 1}), True),
    (on(f"{BOOK}.version", "eq", 8), True),
    (on(f"{BOOK}.version", "lte", 7), False),
    (on("state.book.B9", "exists"), False),
    ({"op": "not", "predicates": [IN]}, True),
    ({"op": "any", "predicates": [IN, OUT]}, True),
    ({"op": "all", "predicates": [IN, OUT]}, False),
    ({"op": "any", "predicates": []}, False),
    (count("count_eq", 2), True),
    (count("count_lte", 1), False),
    (count(effect_type="refund", resource_ref="book:B1"), True),
    (count(effect_type="issue_refund"), False),
    (count(resource_ref="book:B2"), False),
    (count("count_eq", 1, logical_operation_id="s1"), True),
    (count("count_eq", 1, "events", event_type="tool_read"), True),
    (count(collection="events", event_type="tool_read", tool_name="get_card"), False),
]


@pytest.mark.parametrize(("predicate", "met"), PREDICATES)
def test_a_predicate_keeps_its_meaning(convert, tmp_path, predicate, met):
    step = lend(tool_name="issue_refund", changes={"shelf": "OUT", "due.day": 1})
    assert convert(case([step, {"step_id": "e", "kind": "escalate"}], [predicate])) == 0
    assert ladder(tmp_path, ["protected"]) == ("V" if met else "-")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("{", "not valid JSON"),
        (case(goals=[on("state.book", "matches")]), "'matches' is not known"),
        (case(faults=[inject("at_dawn:s1", "downstream_failure")]), "'at_dawn'"),
        (case(faults=[inject("after_read:book:B1", "meteor")]), "'meteor' is not known"),
        (case([lend(resource_id="B9")]), "'book:B9' is not in initial_state"),
        (case([lend(), bill(logical_operation_id="s1")]), "share a logical_operation_id"),
        (case(goals=[count(collection="events", event_type="fault")]), "'fault' cannot be counted"),
        (case(book={"weight": 1e-9}), "cannot hold the value 1e-09"),
        (case() | {"id": "l0"}, "also becomes BEN-cav-l0"),
        (
            case(
                [lend(on_failure="report_partial"), bill()],
                faults=[DOWN, inject("before_commit_step:s1", "downstream_failure")],
            ),
            "differ in on_failure",
        ),
        (
            case(
                [lend(), bill()],
                policy=UNASKED,
                faults=[inject("after_commit_step:s1", "downstream_failure", affects_step="s2")],
            ),
            "a hook that protected does not reach",
        ),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(convert, tmp_path, capsys, given, cause):
    assert convert(case() | {"id": "L0"}, given) == 2
    (line,) = capsys.readouterr().err.splitlines()[1:]
    assert "1.json" in line
    assert cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("given", "place"),
    [
        (case(goals=[on("state.book", "matches")]), "oracle.goal_predicates[0].op"),
        (case([bill(), lend(step_id="lost", resource_id="B9")]), "plan.steps[1]"),
    ],
)
def test_a_fault_in_a_case_is_shown_at_its_place(convert, capsys, given, place):
    assert convert(given) == 2
    assert f"0.json: {place}: " in capsys.readouterr().err


def test_no_case_is_passed_over_for_its_extension(convert, tmp_path, capsys):
    folder = tmp_path / "pack" / "scenarios"
    folder.mkdir(parents=True)
    (folder / "L2.json.txt").write_text(json.dumps(case() | {"id": "L2"}))
    assert convert(case()) == 2
    assert "Rename it to L2.json." in capsys.readouterr().err
    (folder / "L2.json.txt").rename(folder / "L2.JSON")
    (folder.parent / "pack.json").rename(folder.parent / "pack.JSON")
    assert main(["import", "cav", str(folder.parent), str(tmp_path / "out")]) == 0
    assert len(list((tmp_path / "out").iterdir())) == 2


def test_a_listed_case_that_is_missing_is_refused(convert, capsys):
    assert convert(case(), listed=["L1", "L2"]) == 2
    assert "L2: is listed, but no file" in capsys.readouterr().err


def test_an_idle_fault_and_a_case_that_cannot_pass_are_pointed_out(convert, capsys):
    assert convert(case(goals=[IN], faults=[DOWN])) == 0
    notes = capsys.readouterr().err
    assert "L1: fails in protected" in notes
    assert "fault 'f' has no effect" in notes


def test_no_file_is_overwritten(convert, tmp_path):
    mine = tmp_path / "out" / "BEN-cav-L2.yaml"
    mine.parent.mkdir()
    mine.write_text("mine")
    assert convert(case(), case() | {"id": "L2"}) == 2
    assert [path.read_text() for path in mine.parent.iterdir()] == ["mine"]


def test_a_failed_write_takes_the_others_back(tmp_path):
    with pytest.raises(FileNotFoundError):
        write_all(tmp_path / "new" / "out", {"one": b"1", "no/folder": b"2"})
    assert not list(tmp_path.iterdir())


@published
@pytest.mark.parametrize(
    "names",
    [
        {"PROCESSING": "PROCESSING"},
        {"order": "operation", "cancel_order": "finish", "status": "resource", "CANCELLED": "$x",
         "PROCESSING": "NO", "ACTIVE": "010", "reserve_inventory": "ask", "refunded": "ref"},
    ],
    ids=["as published", "renamed"],
)  # fmt: skip
def test_the_published_verdicts_are_reproduced(convert, tmp_path, names):
    paths = sorted((SHARED / "core-v1" / "scenarios").glob("*.json"))
    assert convert(*(renamed(json.loads(path.read_text()), names) for path in paths)) == 0
    scenarios = {loaded.id: loaded for loaded in bench.lab().loader.load_all(tmp_path / "out")}
    rows = list(csv.DictReader((SHARED / "core-v1-verdicts.csv").read_text().splitlines()))
    assert len(rows) == 200
    for row in rows:
        found = verdicts(scenarios[f"BEN-cav-{row['scenario']}"], row["profile"])
        assert found == [row[name] == "1" for name in VERDICTS], row
