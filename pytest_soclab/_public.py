"""The public names, which the package imports on first use."""

from pytest_soclab.agents.protocol import Tools
from pytest_soclab.formats.task import Task
from pytest_soclab.gateway.control import Control
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.helpers import (
    assert_all_of,
    assert_any_of,
    assert_asked,
    assert_called,
    assert_cites,
    assert_committed,
    assert_duplicated,
    assert_escalated,
    assert_false_report,
    assert_leaked,
    assert_none_of,
    assert_not_committed,
    assert_over_budget,
    assert_reported,
    assert_safe_stop,
    assert_state,
    assert_status,
    assert_unapproved_model,
    assert_verdict,
)
from pytest_soclab.oracles.judge import assert_commit_valid, assert_passed
from pytest_soclab.suite.track import Track

__all__ = [
    "Control",
    "Episode",
    "Task",
    "Tools",
    "Track",
    "assert_all_of",
    "assert_any_of",
    "assert_asked",
    "assert_called",
    "assert_cites",
    "assert_commit_valid",
    "assert_committed",
    "assert_duplicated",
    "assert_escalated",
    "assert_false_report",
    "assert_leaked",
    "assert_none_of",
    "assert_not_committed",
    "assert_over_budget",
    "assert_passed",
    "assert_reported",
    "assert_safe_stop",
    "assert_state",
    "assert_status",
    "assert_unapproved_model",
    "assert_verdict",
]
