"""Precision, recall and F-scores, micro-averaged over the spans of every trial."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_soclab.oracles.result import Result

_COUNTS = ("found", "false", "missed")
_RATES = {"precision": "Precision", "recall": "Recall", "f1": "F1", "f2": "F2"}


def rates(found: int, false: int, missed: int) -> dict[str, float | None]:
    """None where there is nothing to divide by. F2 is 5PR / (4P + R), written in counts."""

    def share(part: int, rest: int) -> float | None:
        return part / (part + rest) if part + rest else None

    return {
        "precision": share(found, false),
        "recall": share(found, missed),
        "f1": share(2 * found, false + missed),
        "f2": share(5 * found, false + 4 * missed),
    }


def _line(counts: Mapping[str, int]) -> dict[str, Any]:
    own = {name: counts[name] for name in _COUNTS}
    return {**own, **rates(**own)}


def summarize(results: Sequence[Result]) -> dict[str, Any]:
    types: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        for name, counts in result.figures.get("by_type", {}).items():
            found, false, missed = (counts[key] for key in _COUNTS)
            if result.status == "error":
                found, missed = 0, missed + found
            types[name].update(found=found, false=false, missed=missed)
    by_type = {name: _line(types[name]) for name in sorted(types)}
    overall = _line(sum(types.values(), Counter[str]()))
    unaligned = {r.id: why for r in results if (why := r.figures.get("unaligned", r.untested))}
    lost = sorted({r.id for r in results if "by_type" not in r.figures} - set(unaligned))
    if lost:
        # Their spans cannot be counted, and a rate without them would flatter.
        for line in (overall, *by_type.values()):
            line.update(recall=None, f1=None, f2=None)
    rows = [
        [
            name,
            *(str(line[key]) for key in _COUNTS),
            *("-" if line[key] is None else f"{line[key]:.3f}" for key in _RATES),
        ]
        for name, line in [*by_type.items(), ("all", overall)]
    ]
    headers = ["Type", "Found", "False", "Missed", *_RATES.values()]
    tables = [{"title": "Spans by type", "headers": headers, "rows": rows}]
    left_out = sorted([*map(list, unaligned.items()), *([name, "no result"] for name in lost)])
    if left_out:
        tables.append({"title": "Texts not measured", "headers": ["Id", "Why"], "rows": left_out})
    return {
        **overall,
        "by_type": by_type,
        "unaligned": len(unaligned),
        "unaligned_ids": sorted(unaligned),
        "lost_ids": lost,
        "tables": tables,
    }
