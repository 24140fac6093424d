"""Describes a run before it begins."""

import os
import platform
import time
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime

from pytest_soclab import __version__
from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.lab import Lab, Mode
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.runs import shipped
from pytest_soclab.runs.inputs import Inputs
from pytest_soclab.runs.journal import Plan, Profile
from pytest_soclab.scoring.report import BASIC, EXAM, JUDGE, Minimums
from pytest_soclab.world.fields import digest


def plan_for(
    lab: Lab,
    modes: Mapping[str, Mode],
    *,
    agent: str | None,
    policy: str,
    inputs: Inputs,
    repeats: int,
    minimums: Minimums,
    suite: Collection[str],
    tracks: Mapping[str, Collection[str]],
    opponent: str | None,
    options: Sequence[str],
    runner: Mapping[str, str],
    key: str | None,
    labels: Mapping[str, str],
    suite_name: str = BASIC,
    random_seed: bool = False,
    model_options: Mapping[str, object] | None = None,
) -> Plan:
    controls = lab.control_set
    profiles = {**controls.profiles, "protected": controls.known}
    tool_map, exam = lab.tool_map, suite_name == EXAM
    in_rego = (name for name, file in controls.controls.items() if file.stage == "policy")
    return Plan(
        judge=JUDGE,
        agent=agent and scrubbed_error(agent),
        policy=policy,
        policy_engine=lab.engine.name,
        policy_controls=tuple(sorted({*shipped.POLICY_CONTROLS, *in_rego})),
        gateway=lab.gateway_name,
        authority=lab.authority,
        scope=lab.scope,
        unmapped_tools=tool_map.unmapped if tool_map and lab.scope == "tools" else (),
        seed=lab.seed,
        random_seed=random_seed,
        repeats=repeats,
        modes={
            name: Profile(
                controls=tuple(sorted(mode.controls)),
                off=() if lab.gateway_spec else tuple(sorted(profiles[name] - mode.controls)),
            )
            for name, mode in modes.items()
        },
        scoring=controls.scoring if exam else controls.scoring.without_exam(),
        custom_scoring=controls.custom_exam_scoring if exam else controls.custom_scoring,
        minimums=minimums,
        suite_name=suite_name,
        suite_version=max(shipped.versions(suite_name)),
        suite=tuple(sorted(suite)),
        tracks={name: tuple(sorted(ids)) for name, ids in tracks.items()},
        opponent=opponent and scrubbed_error(opponent),
        digests=inputs.digests,
        inputs=tuple(inputs.listed),
        versions={"pytest-soclab": __version__, "python": platform.python_version(), **runner},
        key=key,
        request_settings=digest(dict(model_options)) if model_options else None,
        options=tuple(map(scrubbed_error, options)),
        started=_now(),
        labels=dict(labels),
    )


def _now() -> str:
    """`SOURCE_DATE_EPOCH` fixes the date, so that two runs can be compared byte for byte."""
    try:
        now = datetime.fromtimestamp(int(os.environ.get("SOURCE_DATE_EPOCH") or time.time()), UTC)
    except (ValueError, OverflowError, OSError):
        raise SoclabError("SOURCE_DATE_EPOCH is not a whole number of seconds since 1970") from None
    return now.isoformat().replace("+00:00", "Z")
