"""Picks the engine. Each is imported only when it is chosen, since both are slow to load."""

import shutil
from pathlib import Path

from pytest_soclab.files import bundled
from pytest_soclab.gateway.decision import Engine
from pytest_soclab.gateway.policy.portable import require_portable
from pytest_soclab.gateway.policy.references import require_data
from pytest_soclab.gateway.policy.source import read_policy


def open_engine(policy: Path | None = None, url: str | None = None) -> Engine:
    if url is not None:
        from pytest_soclab.gateway.policy.opa import Server

        return Server(url)
    source = read_policy(policy or bundled.POLICY)
    if policy and (program := shutil.which("opa")):
        from pytest_soclab.gateway.policy.opa import Local

        engine: Engine = Local(str(Path(program).absolute()), source)
        checks = [require_data]
    else:
        from pytest_soclab.gateway.policy.embedded import Embedded

        engine = Embedded(source)
        checks = [require_portable, require_data] if policy else []
    try:
        # After the engine, since these checks can misread text that is not valid Rego.
        for check in checks:
            check(source)
    except BaseException:
        engine.close()
        raise
    return engine
