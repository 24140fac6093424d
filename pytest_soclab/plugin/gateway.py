"""The options that do not go with `--soclab-gateway`."""

import pytest

from pytest_soclab.agents.service.address import is_url
from pytest_soclab.errors import SoclabError
from pytest_soclab.proxy.spec import name_of


def check_options(config: pytest.Config) -> None:
    if (spec := config.option.soclab_gateway) is None:
        return
    name_of(spec)
    for option in ("--soclab-policy", "--soclab-opa-url"):
        if config.getoption(option) is not None:
            raise SoclabError(
                f"{option} does not go with --soclab-gateway, which takes the policy's place"
            )
    if is_url(spec) and config.getoption("dist", "no") != "no" and config.getoption("tx", None):
        raise SoclabError("a gateway at a URL serves one episode at a time, so it needs -n 0")
