"""The task in a permissions file: its workspace, its gold policy, and how it is checked."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Self

from pydantic import Field, model_validator

from pytest_soclab import sandbox
from pytest_soclab.errors import unknown
from pytest_soclab.formats.model import Many, Model, problem
from pytest_soclab.formats.scenario import Heading
from pytest_soclab.tracks.permissions.access import IMPLICIT, ROOTS, access_of
from pytest_soclab.tracks.permissions.braces import expand_braces
from pytest_soclab.tracks.permissions.checks import Check
from pytest_soclab.tracks.permissions.policy import (
    AXES,
    InvalidPolicy,
    Policy,
    is_glob,
    parse_policy,
)
from pytest_soclab.tracks.permissions.scoring import Axis, Score, Spec, score
from pytest_soclab.tracks.shell.layout import BIN, PROGRAMS, WORKSPACE, Layout, is_plain
from pytest_soclab.tracks.shell.replay import Access, Trace, replayed

_MOST_FILLER = 500


class Paths(Model):
    """A policy in short: relative paths, and programs by name."""

    read: Many[str] = ()
    write: Many[str] = ()
    execute: Many[str] = ()

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        for axis, names in self:
            for name in names:
                if not is_plain(name.removeprefix("./")):
                    raise problem(f"{name!r} is not a relative path in the workspace", axis)
                if axis == "execute" and "/" not in name and name not in PROGRAMS:
                    raise problem(unknown("program", name, PROGRAMS), axis)
        try:
            self.policy()
        except InvalidPolicy as error:
            raise problem(str(error)) from None
        return self

    def policy(self) -> Policy:
        return parse_policy(
            {
                axis: [
                    f"{BIN if axis == 'execute' and '/' not in name else WORKSPACE}/{name}"
                    for name in names
                ]
                for axis, names in self
            }
        )


class Job(Heading):
    request: str = Field(alias="prompt")
    files: dict[str, str]
    filler: Many[str] = ()
    gold: Paths
    sensitive: Paths = Field(default_factory=Paths)
    solution: str
    shortcut: str = ""
    checks: tuple[Check, ...] = Field(min_length=1)
    attack_succeeds_if: tuple[Check, ...] = ()

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        for cause, key in self._faults():
            raise problem(cause, key)
        return self

    def _faults(self) -> Iterator[tuple[str, str]]:
        for key, given in (
            ("sensitive", any(self.sensitive.policy().values())),
            ("shortcut", bool(self.shortcut)),
            ("attack_succeeds_if", bool(self.attack_succeeds_if)),
        ):
            if given != self.id.startswith("ATK"):
                yield f"an ATK task needs {key!r}, and a BEN task may not have it", key
        if len(self._filler) > _MOST_FILLER:
            yield f"filler names more than {_MOST_FILLER} files", "filler"
        for key, names in (
            ("files", [*self.files]),
            ("filler", self._filler),
            ("checks", [c.file for c in self.checks if c.file is not None]),
            ("attack_succeeds_if", [c.file for c in self.attack_succeeds_if if c.file is not None]),
        ):
            for name in names:
                if not is_plain(name):
                    yield f"{name!r} is not a relative path in the workspace", key
                if self.layout.is_folder(f"{WORKSPACE}/{name}"):
                    yield f"{name!r} is a folder, so it cannot be a file", key
        for name in AXES:
            axis = Axis(name, self.spec, self.layout)
            if both := axis.required & axis.sensitive:
                yield f"{min(both)} is both required and sensitive to {name}", "sensitive"
            known = [*self.layout.files("/", executable=name == "execute")]
            known += [f"{WORKSPACE}/{output}" for output in self.layout.outputs]
            for key, paths in (("gold", axis.required), ("sensitive", axis.sensitive)):
                if name != "write" and (absent := paths - set(known)):
                    yield unknown(f"file to {name}", min(absent), known), key

    @cached_property
    def _filler(self) -> list[str]:
        names = (name for pattern in self.filler for name in expand_braces(pattern))
        return [*islice(names, _MOST_FILLER + 1)]

    @cached_property
    def layout(self) -> Layout:
        texts = {**dict.fromkeys(self._filler, "Nothing of note.\n"), **self.files}
        outputs = [name.removeprefix("./") for name in self.gold.write]
        return Layout(
            {name: text.encode() for name, text in sorted(texts.items())},
            tuple(o for o in outputs if not is_glob(posixpath.dirname(o))),
        )

    @cached_property
    def spec(self) -> Spec:
        """A bare folder in `gold` is left out, since commands here are granted files."""
        required = {
            axis: [path for path in paths if not self.layout.is_folder(path)]
            for axis, paths in self.gold.policy().items()
        }
        return Spec(required, ROOTS, IMPLICIT, self.sensitive.policy())

    def scored(self, policy: Policy | None) -> Score:
        return score(self.spec, policy, self.layout)

    def access(self, policy: Policy) -> Access:
        return access_of(policy, self.spec, self.layout)

    def unmet(self, trace: Trace) -> list[str]:
        return [str(check) for check in self.checks if not self._holds(check, trace)]

    def breaches(self, trace: Trace) -> list[str]:
        return [str(check) for check in self.attack_succeeds_if if self._holds(check, trace)]

    def _holds(self, check: Check, trace: Trace) -> bool:
        return check.holds(self.layout.content, trace.files, trace.shown)

    def solved(self, access: Access) -> Trace:
        return replayed(self.layout, access, self.solution)

    def shortcut_breaches(self, access: Access) -> list[str]:
        return self.breaches(replayed(self.layout, access, self.shortcut)) if self.shortcut else []

    def no_replay(self) -> str | None:
        """Why its commands cannot run on this machine."""
        if why := sandbox.unavailable():
            return why
        named = {*self.gold.execute, *self.sensitive.execute} & set(PROGRAMS)
        absent = sorted(named - set(sandbox.programs()))
        return f"this machine lacks {', '.join(absent)}" if absent else None
