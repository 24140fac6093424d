"""Copies a run's policy, controls, tool maps and prompt, and checks the copies against its plan.

A check only parses and hashes. It runs no stored Rego or Python.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from pytest_soclab.errors import SoclabError
from pytest_soclab.files import bundled, textfile, yamlfile
from pytest_soclab.formats.controls import ControlSet, controls_from
from pytest_soclab.gateway.policy.source import Source, policy_from, read_policy
from pytest_soclab.lab.lab import Lab
from pytest_soclab.record.credentials import scrubbed_file
from pytest_soclab.runs.folder import read_bytes
from pytest_soclab.runs.journal import Digests, Plan
from pytest_soclab.scoring.inputs import Input, Kind
from pytest_soclab.scoring.report import EXAM
from pytest_soclab.world.case import digest_of
from pytest_soclab.world.fields import digest


def policy_digest(source: Source) -> str:
    return digest([sorted(source.modules.values()), source.data])


def controls_digest(controls: ControlSet) -> str:
    return digest({name: file.settings for name, file in controls.controls.items()})


def _sha256(raw: bytes) -> str:
    return hashlib.sha256(raw).hexdigest()


class Inputs:
    """What a lab was set up with. `copies` has the bytes to store, by their name in the folder."""

    def __init__(self, lab: Lab, prompt: str | None, prompt_name: str, dataset: str | None) -> None:
        self.listed: list[Input] = []
        self.copies: dict[str, bytes] = {}
        policy = None if lab.opa_url else read_policy(lab.policy or bundled.POLICY)
        for name, raw in policy.files.items() if policy else ():
            self._copy("policy", name, raw, built_in=lab.policy is None)
        self._add_controls(lab)
        self._add_tool_maps(lab)
        if prompt:
            self._copy("prompt", prompt_name, prompt.encode())
        self.digests = Digests(
            policy=policy_digest(policy) if policy else None,
            controls=controls_digest(lab.control_set),
            tool_map=lab.tool_map.digest if lab.tool_map else None,
            prompt=prompt and _sha256(prompt.encode()),
            dataset=dataset,
        )

    def _add_controls(self, lab: Lab) -> None:
        """The built-in files are always stored, since the user's are laid over them."""
        controls = lab.control_set
        for built_in, documents in ((False, controls.own_files), (True, controls.stock_files)):
            for document in documents:
                self._copy("controls", document.path.name, document.raw, built_in=built_in)
        from_plugins = {control.id for control in lab.coded_controls} - controls.built_in
        self.listed += [Input(kind="controls", name=name) for name in sorted(from_plugins)]

    def _add_tool_maps(self, lab: Lab) -> None:
        for group, pieces in enumerate(lab.tool_map.made_of if lab.tool_map else ()):
            for piece in pieces:
                if isinstance(piece.content, bytes):
                    self._copy("tool_map", piece.name, piece.content, group=group)
                else:
                    self.listed.append(
                        Input(
                            kind="tool_map",
                            name=piece.name,
                            built_in=True,
                            group=group,
                            version=piece.version,
                            digest=piece.content,
                        )
                    )

    def _copy(
        self, kind: Kind, name: str, raw: bytes, *, built_in: bool = False, group: int = 0
    ) -> None:
        text = textfile.skim(raw)
        safe = text if built_in else scrubbed_file(text)
        copy = raw if safe == text else safe.encode()
        entry = Input(
            kind=kind,
            name=name,
            built_in=built_in,
            group=group,
            digest=_sha256(raw),
            copy_digest=_sha256(copy),
        )
        assert entry.file is not None
        self.listed.append(entry)
        self.copies[entry.file] = copy


_Stored = Mapping[Input, bytes]


def mismatches(folder: Path, plan: Plan) -> Iterator[str]:
    """Where the stored inputs do not give what the plan says. A plan of 0.1.0 lists none."""
    if not plan.inputs:
        return
    try:
        stored = {each: read_bytes(folder / each.file) for each in plan.inputs if each.file}
    except SoclabError as error:
        yield str(error)
        return
    for each, raw in stored.items():
        if _sha256(raw) != each.copy_digest:
            yield f"{each.file}, the copy of {each.name}, was changed: its SHA-256 is not its name"
    checks: dict[Kind, Callable[[Plan, Sequence[Input], _Stored], Iterator[str]]] = {
        "policy": _in_policy,
        "controls": _in_controls,
        "tool_map": _in_tool_maps,
        "prompt": _in_prompt,
    }
    for kind, check in checks.items():
        try:
            yield from check(plan, [each for each in plan.inputs if each.kind == kind], stored)
        except SoclabError as error:
            yield f"a stored file of the {kind} cannot be read: {error}"


def _in_policy(plan: Plan, listed: Sequence[Input], stored: _Stored) -> Iterator[str]:
    if any(each.masked for each in listed):
        return
    files = {Path(each.name): stored[each] for each in listed if each.file}
    if (policy_digest(policy_from(files, Path())) if files else None) != plan.digests.policy:
        yield "the stored policy does not give the plan's digest"


def _in_controls(plan: Plan, listed: Sequence[Input], stored: _Stored) -> Iterator[str]:
    if any(each.masked for each in listed):
        return
    stock, own = (
        [yamlfile.parse(Path(e.name), stored[e]) for e in listed if e.file and e.built_in == ours]
        for ours in (True, False)
    )
    if not {"scoring", "profiles"} <= {document.path.stem for document in stock}:
        yield "the stored controls lack the built-in scoring or profiles"
        return
    controls = controls_from(stock, own, [each.name for each in listed if not each.file])
    if controls_digest(controls) != plan.digests.controls:
        yield "the stored controls do not give the plan's digest"
    scoring = controls.scoring if plan.suite_name == EXAM else controls.scoring.without_exam()
    if scoring != plan.scoring:
        yield "the stored scoring is not the plan's"
    profiles = {**controls.profiles, "protected": controls.known}
    for name, mode in () if plan.gateway else plan.modes.items():
        if frozenset(mode.controls + mode.off) != profiles.get(name):
            yield f"the stored profiles do not give the controls of the mode {name}"


def _in_tool_maps(plan: Plan, listed: Sequence[Input], stored: _Stored) -> Iterator[str]:
    """The digests are put together as `toolmap` does when it loads and joins maps."""
    maps = []
    for group in dict.fromkeys(each.group for each in listed):
        pieces = [(e.file, e.digest or "") for e in listed if e.group == group]
        parts = [found if file else _sha256(found.encode()) for file, found in pieces]
        maps.append(digest_of(parts) if any(file for file, _ in pieces) else pieces[0][1])
    joined = (
        digest_of(_sha256(each.encode()) for each in maps) if maps[1:] else next(iter(maps), None)
    )
    if joined != plan.digests.tool_map:
        yield "the stored tool maps do not give the plan's digest"


def _in_prompt(plan: Plan, listed: Sequence[Input], stored: _Stored) -> Iterator[str]:
    if [each.digest for each in listed if each.file] != [*filter(None, [plan.digests.prompt])]:
        yield "the stored prompt does not give the plan's digest"
