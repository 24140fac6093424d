"""What a program or a service says that it has spent, once its work is done."""

from collections.abc import Mapping

from pytest_soclab.agents.protocol import Tools


def report_closing_usage(tools: Tools, closing: Mapping[str, object]) -> None:
    """Report the `model`, `tokens` and `cost` of an agent's closing JSON object.

    A value of another kind is left out, since the agent may mean something else by that key.
    The tokens are already spent, so reaching the run's cap with them does not end this episode.
    """
    named = closing.get("model")
    model = named if isinstance(named, str) and named else None
    tokens, cost = int(_amount(closing.get("tokens"))), _amount(closing.get("cost"))
    if model or tokens or cost:
        report = getattr(tools, "_report_late_usage", tools.report_usage)
        report(model=model, tokens=tokens, cost=cost)


def _amount(value: object) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 2**53:
        return float(value)
    return 0.0
