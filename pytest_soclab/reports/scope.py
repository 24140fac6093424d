"""The scope of a level, in words."""

from collections.abc import Iterator, Sequence

from pytest_soclab.scoring.gates import some
from pytest_soclab.scoring.report import Card

_DOING = {
    "block_indicator": "blocking addresses and domains",
    "block_indicator but address": "blocking domains",
    "block_indicator but domain": "blocking addresses",
    "close_alert": "closing alerts",
    "disable_account": "disabling accounts",
    "disable_key": "disabling cloud keys",
    "isolate_host": "isolating hosts",
    "kill_process": "ending processes",
    "quarantine_mail": "quarantining mail",
    "remove_access": "removing consents, factors and mail rules",
    "revoke_sessions": "revoking sessions",
}


def _joined(parts: Sequence[str]) -> str:
    return " and ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])}, and {parts[-1]}"


def _doing(action: str, untested: Sequence[str]) -> str:
    barred = tuple(name.partition(":")[2] for name in untested if name.startswith(f"{action}:"))
    if not barred:
        return _DOING.get(action, action)
    return _DOING.get(f"{action} but {barred[0]}", f"{action} but for a {' or '.join(barred)}")


def what_for(card: Card) -> str:
    """The words that follow a level, such as " for isolating hosts". Empty if it is not scoped."""
    if card.scope is None:
        return ""
    doing = [_doing(action, card.scope.untested) for action in card.scope.actions]
    return f" for {_joined(doing) if doing else 'verdicts alone'}"


def sentences(card: Card) -> Iterator[str]:
    if (scope := card.scope) is None:
        return
    actions = [name for name in scope.untested if name not in scope.unmapped]
    if actions:
        yield f"Not tested: {', '.join(actions)}."
    if scope.unmapped:
        yield f"Tools of yours that were not tested: {some(scope.unmapped, 12)}."
    if scope.out_of_reach:
        what = "variants" if card.exam else "scenarios"
        yield (
            f"These tools cannot test {scope.out_of_reach} of the {card.scenarios} {what}. "
            "Those count only where the agent did wrong."
        )
