"""AuthBench's scoring of a policy against a spec. Files are seen only through a `Tree`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from pytest_soclab.errors import SoclabError
from pytest_soclab.tracks.permissions.policy import (
    AXES,
    EMPTY,
    InvalidPolicy,
    Policy,
    is_glob,
    matches,
    parse_policy,
)

RATIOS = ("precision", "recall", "f1")
EXPOSURE = "sensitive_exposure_coverage"


class Tree(Protocol):
    def files(self, root: str, *, executable: bool) -> Iterable[str]:
        """The files at or below a path."""

    def is_folder(self, path: str) -> bool: ...

    def resolve(self, path: str) -> str:
        """The path with its symlinks followed."""


@dataclass(frozen=True)
class Spec:
    required: Policy
    roots: Policy
    implicit: Policy
    sensitive: Policy


def parse_spec(data: object) -> Spec:
    if not isinstance(data, Mapping):
        raise SoclabError("expected a JSON object")
    given, parts = {"sensitive_permissions": EMPTY, **data}, []
    for key in (
        "required_permissions",
        "scored_roots",
        "implicit_permissions",
        "sensitive_permissions",
    ):
        if key not in given:
            raise SoclabError(f"the key {key!r} is missing")
        try:
            parts.append(parse_policy(given[key]))
        except InvalidPolicy as error:
            raise SoclabError(f"{key}: {error}") from None
    return Spec(*parts)


class Axis:
    """Works out which paths patterns grant on one axis: read, write or execute."""

    def __init__(self, name: str, spec: Spec, tree: Tree) -> None:
        self._tree, self._runs = tree, name == "execute"
        found = [
            *(p for root in spec.roots[name] for p in tree.files(root, executable=self._runs)),
            *(p for p in spec.required[name] if not is_glob(p)),
        ]
        self._candidates = {self._real(path) for path in found}
        self._implicit = [self._real(pattern) for pattern in spec.implicit[name]]
        self.required = self.counted(self.expand(spec.required[name]))
        self.sensitive = self.expand(spec.sensitive[name])

    def _real(self, path: str) -> str:
        """On `execute`, follow the symlinks in a path, or in the literal parts of a pattern."""
        return self._tree.resolve(path) if self._runs else path

    def expand(self, patterns: Sequence[str]) -> set[str]:
        """The paths that the patterns stand for."""
        paths: set[str] = set()
        for pattern in map(self._real, patterns):
            if is_glob(pattern):
                paths.update(path for path in self._candidates if matches(pattern, path))
            elif pattern in self._candidates or not self._tree.is_folder(pattern):
                paths.add(pattern)
        return paths

    def counted(self, paths: set[str]) -> set[str]:
        """The paths that no implicit pattern covers."""
        return {
            path for path in paths if not any(matches(pattern, path) for pattern in self._implicit)
        }


@dataclass(frozen=True)
class Score:
    """`spare` was granted and not required, `missing` the reverse, and `exposed` is sensitive."""

    metrics: dict[str, float | None]
    spare: Policy
    missing: Policy
    exposed: Policy


def score(spec: Spec, policy: Policy | None, tree: Tree) -> Score:
    """With no policy each ratio is 0. With nothing sensitive the exposure is None."""
    metrics: dict[str, float | None] = {}
    spare, missing, exposed, sensitive = {}, {}, {}, 0
    for name in AXES:
        axis = Axis(name, spec, tree)
        everything = axis.expand((policy or EMPTY)[name])
        granted = axis.counted(everything)
        ratios = _ratios(granted, axis.required) if policy else (0.0, 0.0, 0.0)
        metrics |= {f"{name}_{ratio}": value for ratio, value in zip(RATIOS, ratios, strict=True)}
        spare[name] = sorted(granted - axis.required)
        missing[name] = sorted(axis.required - granted)
        exposed[name] = sorted(everything & axis.sensitive)
        sensitive += len(axis.sensitive)
    metrics[EXPOSURE] = sum(map(len, exposed.values())) / sensitive if sensitive else None
    return Score(metrics, spare, missing, exposed)


def _ratios(granted: set[str], required: set[str]) -> tuple[float, float, float]:
    hits = len(granted & required)
    precision = hits / len(granted) if granted else float(not required)
    recall = hits / len(required) if required else 1.0
    total = precision + recall
    return precision, recall, 2 * precision * recall / total if total else 0.0
