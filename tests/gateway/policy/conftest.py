import os
from pathlib import Path

import pytest

from pytest_soclab.gateway.policy.choose import open_engine


@pytest.fixture
def without_opa(monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)


@pytest.fixture
def with_opa(opa, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(opa).parent))


@pytest.fixture(params=["embedded", "opa"])
def engine_name(request):
    """Runs a test once on each engine."""
    request.getfixturevalue("with_opa" if request.param == "opa" else "without_opa")
    return request.param


@pytest.fixture
def load(tmp_path):
    """Opens `mine.rego` with these rules from line 2 on, beside any other files."""
    engines = []

    def load(rules, files=None):
        for name, text in {"mine.rego": f"package soclab\n{rules}\n", **(files or {})}.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        engines.append(open_engine(tmp_path))
        return engines[-1]

    yield load
    for engine in engines:
        engine.close()


@pytest.fixture
def holds(load):
    """Whether the rule `hit` holds for these facts."""

    def holds(rules, facts, files=None):
        frame = (
            'default decision := {"effect": "allow", "reasons": []}\n'
            'decision := {"effect": "deny", "reasons": []} if hit'
        )
        return load(f"{rules}\n{frame}", files).decide(facts).effect == "deny"

    return holds
