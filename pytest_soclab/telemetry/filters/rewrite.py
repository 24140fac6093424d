"""Walks the tests of a filter, to list them or to put others in their place."""

from collections.abc import Callable, Iterator

from pytest_soclab.telemetry.filters import tree

Test = tree.Exists | tree.Is | tree.Has | tree.Range | tree.Source


def each_test(node: tree.Filter, *, negated: bool = False) -> Iterator[tuple[Test, bool]]:
    """Each test, and whether it is negated."""
    match node:
        case tree.And(parts) | tree.Or(parts):
            for part in parts:
                yield from each_test(part, negated=negated)
        case tree.Not(part):
            yield from each_test(part, negated=not negated)
        case _:
            yield node, negated


def rewritten(node: tree.Filter, change: Callable[[Test], tree.Filter]) -> tree.Filter:
    match node:
        case tree.And(parts) | tree.Or(parts):
            return type(node)(tuple(rewritten(part, change) for part in parts))
        case tree.Not(part):
            return tree.Not(rewritten(part, change))
    return change(node)
