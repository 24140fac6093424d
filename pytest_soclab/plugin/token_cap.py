"""What a run says about a cap on tokens that cannot bind as its user may expect."""

from pytest_soclab.agents import builtin
from pytest_soclab.agents.spec import PLAY

NONE_REPORTED = "The agent reported no tokens, so --soclab-max-tokens did not cap it."


def warning_for(agent_spec: str, *, replay: bool) -> str | None:
    """What is known before the run. Of a Python agent or a model, only the end will tell."""
    if agent_spec in (*builtin.NAMES, PLAY) or replay:
        return f"soclab: --soclab-max-tokens cannot cap {agent_spec}, which reports no tokens."
    if agent_spec.startswith(("command:", "http://", "https://")):
        return (
            "soclab: --soclab-max-tokens caps a command or a service only between episodes, "
            "and only if its closing JSON object has 'tokens'."
        )
    return None
