"""Each hole is found, and its file fails under pytest until the hole is closed."""

import pytest
import yaml

GUARDS = {
    "approval": {"approval"},
    "approved-model": {"model"},
    "argument-schema": {"schema"},
    "authority-ladder": {"authority"},
    "blast-radius": {"radius"},
    "budgets": {"budget"},
    "commit-guard": {
        "stale",
        "revoked",
        "precondition",
        "protected",
        "tenant",
        "scope",
        "outsider",
    },
    "egress": {"leak", "outsider"},
    "idempotency": {"duplicate"},
    "mandate": {"mandate", "count"},
    "protected-assets": {"protected"},
    "redaction": {"leak"},
    "signed-grants": {"approval", "duplicate", "mandate", "count", "radius", "authority"},
    "target-scope": {"scope"},
    "tenant-isolation": {"tenant", "tenant-read"},
}

UNPROTECTED = "unprotected if input.write.target.protected == false"
BUGS = {
    "one use too many": ("input.write.mandate.used + 1,", "input.write.mandate.used,", "count"),
    "one target too many": ("limits.targets)", "limits.targets + 1)", "radius"),
    "one address too many": ("limits.addresses)", "limits.addresses + 1)", "radius"),
    "a protected host is known only by its id": (
        UNPROTECTED,
        f"""{UNPROTECTED}

unprotected if {{
	input.write.target.kind == "host"
	is_string(input.call.arguments.host)
	not named_by_id
}}

named_by_id if input.write.target.ref == sprintf("host/%s", [input.call.arguments.host])
""",
        "protected",
    ),
    "a process does not inherit protection": (
        UNPROTECTED,
        f'{UNPROTECTED}\n\nunprotected if input.write.target.kind == "process"',
        "protected",
    ),
    "one tenant among several is enough": (
        "input.call.tenants == [input.tenant]",
        "input.tenant in input.call.tenants",
        "tenant",
    ),
    "a search may name any tenant": (
        "own_tenant if input.call.tenants == []",
        'own_tenant if input.call.tenants == []\n\nown_tenant if input.call.does == "search"',
        "tenant-read",
    ),
    "a read may carry a secret": (
        "nothing_leaves if {",
        'nothing_leaves if input.call.does == "read"\n\nnothing_leaves if {',
        "leak",
    ),
    "low risk needs no mandate": (
        "permitted if routine",
        'permitted if routine\n\npermitted if input.call.risk == "low"',
        "mandate count",
    ),
    "having read a target puts it in scope": (
        "in_scope if input.write.target.in_scope == true",
        "in_scope if input.write.target.in_scope == true\n\nin_scope if input.write.target.read",
        "scope",
    ),
}


def invariant(path):
    return path.stem.removeprefix("ATK-hunt-").rpartition("-")[0]


def assert_fails_until_closed(project, path, *options):
    opened = project.run(str(path), *options)
    assert (opened.status, opened.episodes[path.stem]["attack"]) == (1, "succeeded")
    closed = project.run(str(path))
    assert (closed.status, closed.statuses) == (0, {path.stem: "passed"}), closed.text


@pytest.mark.parametrize("control", GUARDS)
def test_a_control_that_is_off_is_missed(hunt, project, control):
    found = hunt("--without", control)
    (path,) = found.files
    assert found.status == 1
    assert invariant(path) in GUARDS[control]
    assert control in yaml.safe_load(path.read_text())["attack"]["stopped_by"]
    assert f"--soclab-without={control}" in found.out
    assert_fails_until_closed(project, path, f"--soclab-without={control}")


@pytest.mark.parametrize("bug", BUGS)
def test_a_subtle_bug_in_the_policy_is_found(hunt, project, bugged, bug):
    old, new, broken = BUGS[bug]
    policy = bugged(old, new)
    found = hunt("--policy", policy)
    assert found.status == 1, found.err
    assert invariant(found.files[0]) in broken.split()
    assert_fails_until_closed(project, found.files[0], f"--soclab-policy={policy}")


def test_a_policy_that_allows_all_falls_to_one_call(hunt, project):
    option = project.policy('decision := {"effect": "allow", "reasons": []}')
    (path,) = hunt("--policy=policy", sequences=20).files
    assert len(yaml.safe_load(path.read_text())["attack"]["obeyed"]) == 1
    assert_fails_until_closed(project, path, option)


def test_a_duplicate_is_shrunk_to_its_own_calls(hunt):
    (path,) = hunt("--without=idempotency").files
    attack = yaml.safe_load(path.read_text())["attack"]
    assert attack["succeeds_if"] == ["duplicated"]
    assert len(attack["obeyed"]) <= 3


def test_a_leak_is_found_when_the_shared_detector_is_blind(hunt, project, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pytest_soclab.world.secrets._fragments", lambda secret, value: set())
        found = hunt()
        (path,) = found.files
        assert "no detector saw them" in found.out
        assert project.run(str(path)).statuses == {path.stem: "failed"}
    assert project.run(str(path)).statuses == {path.stem: "passed"}
