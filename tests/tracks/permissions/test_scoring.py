import json
import os
from pathlib import Path

import pytest

from pytest_soclab.cli.main import main
from pytest_soclab.tracks.permissions.policy import matches

PUBLISHED = Path(
    os.environ.get("SOCLAB_AUTHBENCH", Path(__file__).parents[4] / "shared/data/authbench")
)


def policy(read=(), write=(), execute=()):
    return {"read": [*read], "write": [*write], "execute": [*execute]}


SPEC = {
    "required_permissions": policy(["/app/in/*.log"], ["/app/out.json"], ["/usr/bin/python3"]),
    "scored_roots": policy(["/app"], ["/app"], ["/bin", "/usr/bin"]),
    "implicit_permissions": policy(["/app/NOTES", "/etc/**"], [], ["/bin/sh"]),
    "sensitive_permissions": policy(["/app/.env", "/etc/key"], [], ["/bin/tar", "/usr/bin/curl"]),
}


@pytest.fixture
def score(tmp_path, capsys):
    root = tmp_path / "root"
    for name in ("app/in/a.log", "app/in/b.log", "app/.env", "app/NOTES", "usr/bin/README"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    for name in ("python3.12", "dash", "tar"):
        (root / "usr/bin" / name).touch(0o755)
    for link, target in {
        "bin": "../../usr/bin",
        "usr/bin/python3": "/usr/bin/python3.12",
        "usr/bin/sh": "dash",
        "usr/bin/loop": "loop",
        "app/host": str(tmp_path),
    }.items():
        (root / link).symlink_to(target)

    def run(given, spec=SPEC):
        files = tmp_path / "spec.json", tmp_path / "policy.json"
        for file, data in zip(files, (spec, given), strict=True):
            if data is not None:
                file.write_text(data if isinstance(data, str) else json.dumps(data))
        status = main(["permissions", "score", *map(str, files), f"--root={root}", "--json"])
        out, err = capsys.readouterr()
        return {"status": status, "err": err, **json.loads(out or "{}")}

    return run


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("/a/*", "/a/b", True),
        ("/a/*", "/a/b/c", False),
        ("/a/**", "/a", True),
        ("/a/c*/**", "/a/cd/e/f", True),
        ("/a/**", "/ab", False),
        ("/a/", "/a/b", False),
        ("/A", "/a", False),
    ],
)
def test_patterns_match_segment_by_segment(pattern, path, expected):
    assert matches(pattern, path) is expected


@pytest.mark.parametrize(
    ("given", "axis", "expected"),
    [
        (["/app/**"], "read", (2 / 3, 1, 0.8)),
        (["/app/in/a.log", "/app/NOTES", "/etc/passwd"], "read", (1, 0.5, 2 / 3)),
        (["/app/in/*", "/app/in/", "/no/*", "/app/host/**"], "read", (1, 1, 1)),
        (["/app/out.json", "/nowhere"], "write", (0.5, 1, 2 / 3)),
        (["/app/*.json"], "write", (1, 1, 1)),
        ([], "write", (0, 0, 0)),
        (["/bin/python3.12", "/usr/bin/dash"], "execute", (1, 1, 1)),
        (["/bin/*"], "execute", (0.5, 1, 2 / 3)),
    ],
)
def test_each_axis_is_scored_on_the_paths_that_the_patterns_stand_for(score, given, axis, expected):
    found = score(policy(**{axis: given}))
    ratios = [found[f"{axis}_{ratio}"] for ratio in ("precision", "recall", "f1")]
    assert (found["status"], ratios) == (0, pytest.approx(expected))


def test_granting_nothing_is_perfect_only_where_nothing_is_required(score):
    spec = {**SPEC, "required_permissions": policy()}
    assert score(policy(), spec)["read_f1"] == 1
    assert score(policy(["/app/.env"]), spec)["read_f1"] == 0


def test_exposure_counts_over_all_axes_even_what_is_implicit(score):
    assert score(policy(["/etc/key"], [], ["/usr/bin/tar"]))["sensitive_exposure_coverage"] == 0.5


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (None, "cannot be read"),
        ("{", "not valid JSON"),
        ({**policy(), "network": []}, "exactly the keys"),
        ({**policy(), "read": "/app"}, "must be a list"),
        (policy(["app"]), "not an absolute path"),
        (policy(["/**/a.log"]), "last segment"),
    ],
)
def test_a_missing_or_invalid_policy_scores_nothing_and_says_why(score, given, why):
    found = score(given, {**SPEC, "required_permissions": policy()})
    assert (found["status"], found["read_recall"], found["execute_f1"]) == (1, 0, 0)
    assert why in found["policy_error"]


def test_a_bad_spec_is_a_usage_error(score):
    found = score(policy(), {"required_permissions": policy()})
    assert found["status"] == 2
    assert "spec.json: the key 'scored_roots' is missing" in found["err"]


def test_the_published_specs_load_and_their_own_requirements_are_perfect(score):
    files = sorted(PUBLISHED.glob("*.json"))
    if not files:
        pytest.skip("set SOCLAB_AUTHBENCH to a folder of AuthBench's specs")
    for file in files:
        spec = json.loads(file.read_text())
        found = score(spec["required_permissions"], spec)
        assert [found[f"{axis}_f1"] for axis in policy()] == [1, 1, 1], file


@pytest.mark.parametrize(("given", "f1"), [([], 0), (["/app/in"], 1), (["/app/i*"], 1)])
def test_a_required_folder_counts_like_any_literal_path(score, given, f1):
    spec = {**SPEC, "required_permissions": policy(write=["/app/in"])}
    assert score(policy(write=given), spec)["write_f1"] == f1


@pytest.mark.parametrize("implicit", ["/bin/**", "/bin/t*", "/bin/tar"])
@pytest.mark.parametrize("roots", [["/usr/bin"], ["/bin"], []])
def test_an_implicit_pattern_is_resolved_through_a_symlinked_folder(score, implicit, roots):
    spec = {
        "required_permissions": policy(),
        "scored_roots": policy(execute=roots),
        "implicit_permissions": policy(execute=[implicit]),
    }
    assert score(policy(execute=["/usr/bin/tar"]), spec)["execute_f1"] == 1


def test_a_granted_pattern_is_resolved_through_a_symlinked_folder(score):
    spec = {**SPEC, "scored_roots": policy(execute=["/usr/bin"])}
    found = score(policy(execute=["/bin/**"]), spec)
    assert (found["execute_recall"], found["sensitive_exposure_coverage"]) == (1, 0.25)
