"""Checks that the `data` a policy reads exists. Any engine would silently skip the rule."""

from collections.abc import Iterator
from typing import Any

from pytest_soclab.errors import FileError, unknown
from pytest_soclab.gateway.policy.outline import outline
from pytest_soclab.gateway.policy.source import Source


def require_data(source: Source) -> None:
    rules = outline(source)
    defined = {rule.name for rule in rules}
    # A path below one of these cannot be checked without evaluating the policy.
    leaves = defined | {path for path, leaf in _paths("data", source.data) if leaf}
    known = defined | {path for path, _ in _paths("data", source.data)}
    for rule in rules:
        for token in rule.tokens:
            if not token.is_name or (token.root != "data" and token.root not in rule.imports):
                continue
            path = rule.qualify(token)
            if path.startswith("data.") and not (
                any(f"{name}.".startswith(f"{path}.") for name in known)
                or any(path.startswith(f"{name}.") for name in leaves)
            ):
                raise FileError(rule.path, token.line, unknown("rule or data", path, known))


def _paths(path: str, value: Any) -> Iterator[tuple[str, bool]]:
    yield path, not isinstance(value, dict)
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _paths(f"{path}.{key}", child)
