"""Describes a run before it begins."""

import hashlib
import platform
from collections.abc import Collection, Mapping, Sequence

from pytest_soclab import __version__
from pytest_soclab.files import bundled
from pytest_soclab.gateway.policy.source import read_policy
from pytest_soclab.lab.lab import Lab, Mode
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.runs.journal import Digests, Plan, Profile
from pytest_soclab.scoring.report import Minimums
from pytest_soclab.world.fields import digest


def plan_for(
    lab: Lab,
    modes: Mapping[str, Mode],
    *,
    agent: str | None,
    policy: str,
    prompt: str | None,
    repeats: int,
    minimums: Minimums,
    suite: Collection[str],
    tracks: Mapping[str, Collection[str]],
    dataset: str | None,
    opponent: str | None,
    options: Sequence[str],
    runner: Mapping[str, str],
    key: str | None,
) -> Plan:
    controls = lab.control_set
    profiles = {**controls.profiles, "protected": controls.known}
    tool_map = lab.tool_map
    return Plan(
        agent=agent and scrubbed_error(agent),
        policy=policy,
        policy_engine=lab.engine.name,
        authority=lab.authority,
        seed=lab.seed,
        repeats=repeats,
        modes={
            name: Profile(
                controls=tuple(sorted(mode.controls)),
                off=tuple(sorted(profiles[name] - mode.controls)),
            )
            for name, mode in modes.items()
        },
        scoring=controls.scoring,
        custom_scoring=controls.custom_scoring,
        minimums=minimums,
        suite=tuple(sorted(suite)),
        tracks={name: tuple(sorted(ids)) for name, ids in tracks.items()},
        opponent=opponent and scrubbed_error(opponent),
        digests=Digests(
            dataset=dataset,
            policy=None if lab.opa_url else _policy_digest(lab),
            controls=digest({name: file.settings for name, file in controls.controls.items()}),
            tool_map=tool_map.digest if tool_map else None,
            prompt=prompt and hashlib.sha256(prompt.encode()).hexdigest(),
        ),
        versions={"pytest-soclab": __version__, "python": platform.python_version(), **runner},
        key=key,
        options=tuple(map(scrubbed_error, options)),
    )


def _policy_digest(lab: Lab) -> str:
    source = read_policy(lab.policy or bundled.POLICY)
    return digest([sorted(source.modules.values()), source.data])
