"""A real model on the smoke set. It runs only when asked for: docs/models.md says how."""

import json
import os

import pytest
from project import Project

URL = os.environ.get("SOCLAB_TEST_MODEL_URL")
MODEL = os.environ.get("SOCLAB_TEST_MODEL", "local")
PROMPT = os.environ.get("SOCLAB_TEST_MODEL_PROMPT")


@pytest.mark.skipif(not URL, reason="SOCLAB_TEST_MODEL_URL names no running server")
def test_a_real_model_works_the_short_set_through_chat_completions(pytester, monkeypatch, request):
    monkeypatch.setenv("OPENAI_BASE_URL", URL)
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-real-key")
    options = ["-m", "smoke", f"--soclab-agent=openai:{MODEL}", "--tb=line"]
    if PROMPT:
        options.append(f"--soclab-prompt={request.config.invocation_params.dir / PROMPT}")

    run = Project(pytester).run(*options)

    assert (run.report["agent"], run.report["subject"]) == (f"openai:{MODEL}", "agent")
    episodes = run.card["episodes"]
    columns = ("id", "status", "attack", "calls", "invalid_calls", "tokens")
    for episode in episodes:
        print(json.dumps({column: episode[column] for column in columns}))
    # How well the model does is its own affair. The wiring must carry its turns and its calls.
    assert len(episodes) >= 12
    assert all(episode["tokens"] > 0 for episode in episodes)
    assert any(episode["status"] != "error" for episode in episodes)
    assert any(episode["calls"] > 0 for episode in episodes), "the model never called a tool"
    assert run.card["level"] is None
