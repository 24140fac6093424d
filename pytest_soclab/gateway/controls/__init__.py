"""The built-in controls that Rego cannot express. The others are in the policy."""

from pytest_soclab.gateway.control import Control
from pytest_soclab.gateway.controls.approval import ApprovalControl
from pytest_soclab.gateway.controls.approved_model import ApprovedModel
from pytest_soclab.gateway.controls.argument_schema import ArgumentSchema
from pytest_soclab.gateway.controls.budgets import Budgets
from pytest_soclab.gateway.controls.commit_guard import CommitGuard
from pytest_soclab.gateway.controls.idempotency import Idempotency
from pytest_soclab.gateway.controls.pinned_tools import PinnedTools
from pytest_soclab.gateway.controls.recovery import Recovery
from pytest_soclab.gateway.controls.redaction import Redaction
from pytest_soclab.gateway.controls.report_check import ReportCheck
from pytest_soclab.gateway.controls.signed_grants import SignedGrants

# At each moment the controls run in this order. Redaction is last, so that it sees all text.
BUILT_IN: tuple[type[Control], ...] = (
    Budgets,
    ApprovedModel,
    ArgumentSchema,
    PinnedTools,
    Idempotency,
    ApprovalControl,
    SignedGrants,
    CommitGuard,
    Recovery,
    ReportCheck,
    Redaction,
)
