"""Picks the engine. Each is imported only when it is chosen, since both are slow to load."""

import shutil
from pathlib import Path

from pytest_soclab.gateway.decision import Engine
from pytest_soclab.gateway.policy.source import read_policy
from pytest_soclab.scenario import bundled


def open_engine(policy: Path | None = None, url: str | None = None) -> Engine:
    if url:
        from pytest_soclab.gateway.policy.opa import Server

        return Server(url)
    source = read_policy(policy or bundled.POLICY)
    if policy and (program := shutil.which("opa")):
        from pytest_soclab.gateway.policy.opa import Local

        return Local(str(Path(program).absolute()), source)
    if policy:
        from pytest_soclab.gateway.policy.portable import require_portable

        require_portable(source)
    from pytest_soclab.gateway.policy.embedded import Embedded

    return Embedded(source)
