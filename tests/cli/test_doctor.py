import sys
from pathlib import Path

import pytest

CALL = 'tools.call("get_alert", {"id": task.alert})'


@pytest.mark.parametrize(
    ("body", "failing"),
    [
        (f"tools.specs; {CALL}; return {{}}", []),
        ("raise OSError('no route')", ["starts"]),
        ("return {}", ["sees tools", "makes a call"]),
        ("tools.specs; tools.call('get_alrt'); return {}", ["makes a call"]),
        (f"tools.specs; {CALL}", ["concludes"]),
    ],
)
def test_the_step_at_which_the_wiring_breaks_is_named(soclab, body, failing):
    Path("wired.py").write_text(f"def triage(task, tools):\n    {body}\n")
    sys.modules.pop("wired", None)
    done = soclab("doctor", "wired:triage")
    lines = [line[5:].partition(":")[0] for line in done.out.splitlines() if line[:4] == "FAIL"]
    assert (done.status, lines) == (1 if failing else 0, failing)


def test_an_agent_that_cannot_be_found_is_bad_usage(soclab):
    assert soclab("doctor").status == soclab("doctor", "--agent", "nowhere:triage").status == 2
