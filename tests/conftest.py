"""Fixtures that every test may use."""

import os
import shutil
import signal

import pytest

# A shell starts a background job with SIGINT ignored, and each child would inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# Each run gets the same date, so that tests can compare two runs byte for byte.
os.environ["SOURCE_DATE_EPOCH"] = "1767225600"


@pytest.fixture(scope="session")
def opa() -> str:
    """The path of the `opa` program. In CI its absence is a failure, so that no test is lost."""
    program = shutil.which("opa")
    if program is None:
        if os.environ.get("CI"):
            pytest.fail("opa is not on PATH, and CI must run the tests that need it", pytrace=False)
        pytest.skip("opa is not on PATH")
    return program


@pytest.fixture
def pytester(pytester, monkeypatch):
    """Without the plugins that the example agents' frameworks bring, which are slow to load."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:langsmith_plugin -p no:anyio")
    return pytester
