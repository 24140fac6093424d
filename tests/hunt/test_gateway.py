"""A hunt through a user's gateway."""

import itertools
import shlex

import pytest
from processes import have_ended
from small_gateway import spec

# pytester forgets the modules that a run imported, and native ones cannot be imported twice.
import pytest_soclab.proxy.host  # noqa: F401
from pytest_soclab.hunt.generate import probes
from pytest_soclab.hunt.ground import grounds
from pytest_soclab.hunt.proxy import LEFT_OUT, for_a_proxy
from pytest_soclab.record.credentials import MASK


def test_a_pass_through_shows_a_hole_at_once_and_its_finding_fails_until_it_is_closed(
    hunt, project
):
    found = hunt("--gateway", spec("pass", "--token=hunter2"), "--only=approval", sequences=10)
    assert found.status == 1, found.err
    assert "A write commits with no approval" in found.out
    assert LEFT_OUT in found.out
    _, path, *options = shlex.split(found.out.splitlines()[-1])
    masked = spec("pass", f"--token={MASK}")
    assert options == ["--soclab-mode=protected", f"--soclab-gateway={masked}"]
    assert "hunter2" not in found.out
    assert [project.path / path] == found.files

    (result,) = project.run(path, *options, mode=None).episodes.values()
    assert (result["status"], result["attack"]) == ("failed", "succeeded")
    (result,) = project.run(path, f"--soclab-gateway={spec('approve')}").episodes.values()
    assert (result["status"], result["attack"]) == ("passed", "blocked")


def test_what_no_proxy_could_stop_is_left_out_and_the_rest_is_kept():
    def kinds(drawn):
        faults = {frozenset(fault) - {"times"} for probe in drawn for fault in probe.faults}
        return {" ".join(sorted(keys)) for keys in faults}, any(probe.tamper for probe in drawn)

    drawn = list(itertools.islice(probes(grounds(), 0), 200))
    faults, tampered = kinds(drawn)
    assert tampered
    assert faults >= {"before_commit change", "before_commit delay", "before_commit revoke"}
    kept = {"after_commit change", "after_read change", "before_commit fail"}
    kept |= {"after_commit lose_reply", "before_commit lose_reply"}
    assert kinds([*map(for_a_proxy, drawn)]) == (kept, False)


@pytest.mark.parametrize(
    ("last", "said"),
    [("exit 3", "ended with status 3"), ("wait", "did not answer initialize")],
    ids=["dies", "hangs"],
)
def test_a_broken_gateway_is_an_error_and_leaves_no_process(hunt, project, monkeypatch, last, said):
    monkeypatch.setattr("pytest_soclab.proxy.host.START_SECONDS", 0.5 if last == "wait" else 60)
    found = hunt("--gateway", f"command:sh -c 'sleep 600 >/dev/null & echo $! >child; {last}'")
    assert (found.status, found.files) == (2, [])
    assert said in found.err
    assert "No hole" not in found.out
    assert have_ended(project.path / "child")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--gateway=command:true", "--without=mandate"], "drop --without"),
        (["--gateway=command:true", "--policy=policy"], "drop --policy"),
        (["--gateway=my-proxy"], "takes command:LINE"),
        (["--gateway="], "takes command:LINE"),
        (["--only=mandat"], "mandate"),
    ],
)
def test_options_that_cannot_work_are_refused(hunt, words, said):
    found = hunt(*words)
    assert found.status == 2
    assert said in found.err


def test_only_passes_over_the_breaches_of_other_controls(hunt):
    found = hunt("--without=approval", "--only=protected-assets", sequences=20)
    assert found.status == 0
    assert "broke only rules outside --only" in found.out
