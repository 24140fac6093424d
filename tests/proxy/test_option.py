"""`--soclab-gateway` in a run of pytest, and in `soclab doctor`."""

import pytest
from project import ATTACK, BENIGN, PAIR, Project
from small_gateway import spec

from pytest_soclab.cli.main import main

GUARD = spec("error", "dc-01")
OPTION = f"--soclab-gateway={GUARD}"


@pytest.fixture
def project(pytester):
    return Project(pytester)


def test_protected_is_the_gateway_and_baseline_is_none(project):
    run = project.run(f"{OPTION} --api-key hunter2", mode="compare", k=f"{PAIR} or ATK-08")
    baseline, card = run.report["modes"].values()
    assert (baseline["gateway"], card["gateway"]) == (None, f"{GUARD} --api-key '[credential]'")
    assert (card["controls"], card["controls_off"], card["own_gateway"]) == ([], [], False)
    fates = {name: episode["attack"] for name, episode in run.episodes.items()}
    assert fates == {ATTACK: "blocked", "ATK-08": "inapplicable", BENIGN: None}
    assert run.status == 0
    stored = (path.read_text() for path in run.folder.rglob("*") if path.is_file())
    assert not any("hunter2" in text for text in [run.text, *stored])
    assert main(["verify", str(run.folder)]) == 0

    other = f"--soclab-gateway={spec('pass')}"
    resumed = project.run(other, "--soclab-resume", f"--soclab-out={run.folder}", mode="compare")
    assert "this run differs in its gateway" in resumed.text


def test_a_run_with_the_labs_controls_is_replayed_on_the_gateway(project):
    stored = project.run(k=PAIR)
    masking = spec("mask", "vQ7x-Tn42-pLw9-Zk3r", "[redacted]")  # As the stored agent saw it.
    run = project.run(f"--soclab-agent=replay:{stored.folder}", f"--soclab-gateway={masking}")
    changes = {name: episode["replay"]["change"] for name, episode in run.episodes.items()}
    assert changes == {ATTACK: "through", BENIGN: "unchanged"}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([OPTION, "--soclab-mode=policy_gated"], "there is no mode 'policy_gated'"),
        ([OPTION, "--soclab-without=egress"], "--soclab-without does not go with"),
        ([OPTION, "--soclab-policy=policy"], "--soclab-policy does not go with"),
        (["--soclab-gateway=gateway.py"], "takes command:LINE, or a URL"),
        (["--soclab-gateway=command:no-such-gateway"], "is not a program on PATH"),
        ([f"--soclab-gateway={spec('broken')}"], "cannot read my settings"),
    ],
)
def test_what_cannot_work_is_said_once_before_the_run(project, words, said):
    run = project.run(*words)
    assert (run.status, run.text.count(said)) == (pytest.ExitCode.USAGE_ERROR, 1)
    assert not run.folder.exists()


def test_doctor_checks_the_gateway(pytester, capsys):
    assert main(["doctor", "careful", "--gateway", spec("approve")]) == 0
    assert "the gateway starts" in capsys.readouterr().out
    assert main(["doctor", "careful", "--gateway", spec("broken")]) == 1
    assert "cannot read my settings" in capsys.readouterr().out
