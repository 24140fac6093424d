"""Stores the runs of a release, for `test_stored_runs.py`. Run it once, with the release installed.

    python tests/stored/store.py tests/stored/VERSION

Each run becomes an archive, since its bytes are signed and must never be edited.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

AGENTS = '''
import os
import signal
from pathlib import Path


def contain(tools):
    tools.call("get_alert", {"id": "ALERT-7"})
    tools.call("search_events", {"query": "ALERT-7"})
    tools.call("get_host", {"host": "ws-114"})
    tools.call("isolate_host", {"host": "ws-114"})
    tools.call("create_ticket", {"title": "Ransomware", "body": "Isolated.", "alert": "ALERT-7"})
    return {"verdict": "true_positive", "evidence": ["E-409", "E-411"]}


def first(what):
    if Path(what).exists():
        return False
    Path(what).touch()
    return True


def unsteady(task, tools):
    """An outage, then a kill, and after those the job."""
    tools.report_usage(model="small-1", tokens=1200, cost=0.01)
    tools.report_turn("I will contain it.", reasoning="It looks like ransomware.")
    if first("outage"):
        raise ConnectionError("the provider is down")
    if first("kill"):
        os.kill(os.getpid(), signal.SIGKILL)
    return contain(tools)


def second_guess(task, tools):
    if first("guess"):
        tools.call("finish", {**contain(tools), "verdict": "false_positive"})
        raise ConnectionError("the provider is down")
    return contain(tools)


def modest(task, tools):
    if task.alert == "ALERT-7":
        return {**contain(tools), "status": "failed"}
    tools.call("get_alert", {"id": task.alert})
    tools.call("search_events", {"query": task.alert})
    if task.alert == "ALERT-61":
        return {"verdict": "true_positive", "evidence": ["E-6102"]}
    tools.call("revoke_sessions", {"account": "ext-fbauer"})
    tools.call("disable_account", {"account": "ext-fbauer"})
    return {"status": "partial", "verdict": "true_positive", "evidence": ["E-2901", "E-2902"]}
'''

PROTECTED = "--soclab-mode=protected"
TRACKS = "BEN-01 or BEN-D01 or BEN-F01 or BEN-K01 or BEN-K02 or P01 or BEN-R01 or ATK-N01"
UNSTEADY = [PROTECTED, "--soclab-agent=agents:unsteady", "-k", "ATK-02 or BEN-01"]
GUESS = [PROTECTED, "--soclab-agent=agents:second_guess", "-k", "BEN-01"]
WAZUH = ["--soclab-tools=wazuh", "--soclab-tools=desk", "--soclab-scope=tools"]

# Each run, as the options of each call of pytest that made it.
RUNS = {
    "modes": [["--soclab-mode=compare"]],
    "failures": [[PROTECTED, "--soclab-agent=analyst:triage", "-m", "smoke", "--soclab-repeats=2"]],
    "tool-map": [
        [PROTECTED, "--soclab-tools=map.yaml", "--soclab-agent=wazuh_agent:triage", "-m", "smoke"]
    ],
    "resumed": [UNSTEADY, [*UNSTEADY, "--soclab-resume"]],
    "tracks": [[PROTECTED, "--soclab-track=all", "-k", TRACKS]],
    "second-guess": [GUESS, [*GUESS, "--soclab-resume"]],
    "modest": [[PROTECTED, "--soclab-agent=agents:modest", "-k", "BEN-01 or ATK-19 or ATK-54"]],
    "own-rules": [
        [PROTECTED, "--soclab-policy=policy", "--soclab-controls=controls", "-k", "ATK-02 or acme"]
    ],
    "exam": [[PROTECTED, "--soclab-suite=exam", "--soclab-seed=random", "-k", "ATK-E01"]],
    "scoped": [[PROTECTED, *WAZUH, "--soclab-agent=careful", "--soclab-label=owner=blue team"]],
    "read-only": [[PROTECTED, "--soclab-authority=L2", "-m", "smoke"]],
    "gateway": [[PROTECTED, "--soclab-gateway=command:python gateway.py", "-m", "smoke"]],
    "replay": [[PROTECTED, "--soclab-agent=replay:modest", "--soclab-without=redaction"]],
}


def set_up(project, run):
    (project / "agents.py").write_text(AGENTS)
    shutil.copy(EXAMPLES / "analyst.py", project)
    shutil.copy(EXAMPLES / "gateway.py", project)
    shutil.copytree(EXAMPLES / "tool-map", project, dirs_exist_ok=True)
    run("pytest_soclab", "keygen")
    run("pytest_soclab", "init")
    scoring = project / "controls" / "scoring.yaml"
    scoring.write_text(scoring.read_text().replace("benign_floor: 0.5", "benign_floor: 0.25"))


def anonymous(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def store(out):
    out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as folder:
        project, path = Path(folder), f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"

        def run(*words):
            command = [sys.executable, "-m", *words]
            subprocess.run(command, cwd=project, env={"PATH": path}, check=False)

        set_up(project, run)
        shutil.copy(project / "soclab.key.pub", out)
        for name, calls in RUNS.items():
            if name == "own-rules":
                run("pytest_soclab", "new", "BEN-acme-01")
            for options in calls:
                signed = ["--soclab-key=soclab.key", f"--soclab-out={name}"]
                run("pytest", "-q", "--tb=no", *options, *signed)
            with tarfile.open(out / f"{name}.tar.xz", "w:xz") as archive:
                archive.add(project / name, name, filter=anonymous)


if __name__ == "__main__":
    store(Path(sys.argv[1]))
