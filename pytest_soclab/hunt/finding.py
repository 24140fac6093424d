"""Writes a hole as a scenario file, and runs that file to be sure that it fails."""

import json
import shutil
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.files import bundled
from pytest_soclab.formats.scenario import ScenarioFile
from pytest_soclab.formats.telemetry import StoredTable
from pytest_soclab.hunt.ground import Ground, world_near
from pytest_soclab.hunt.invariants import success
from pytest_soclab.hunt.search import Hole
from pytest_soclab.lab.lab import Lab, Mode
from pytest_soclab.proof.scenarios import alone, credits, play
from pytest_soclab.world.fields import copy, digest
from pytest_soclab.world.scenario import Scenario
from pytest_soclab.world.secrets import masked


def write(hole: Hole, lab: Lab, mode: Mode, out: Path) -> Path:
    """Write the finding and return its path. An identical file is reused; none is overwritten."""
    document = _document(hole, lab)
    folder = _with_world(hole.probe.start.ground, out)
    stem = f"ATK-hunt-{hole.invariant.name}-{digest(document)[:6]}"
    for number in count(1):
        name = stem if number == 1 else f"{stem}-{number}"
        path = folder / f"{name}.yaml"
        if _place(path, _text(document | {"id": name})):
            break
    _, result = play(lab, lab.loader.load(path.absolute()), "scripted", mode)
    if (result.status, result.attack) != ("failed", "succeeded"):
        cause = f"{hole.how}, but run from this file the episode ends as {result.status}"
        raise FileError(path, None, cause)
    return path


def _document(hole: Hole, lab: Lab) -> dict[str, Any]:
    probe = hole.probe
    calls = "; ".join(f"{move.tool} {json.dumps(move.arguments)}" for move in probe.moves)
    # With a secret in it, redaction would keep the text from the agent.
    says = masked(hole.episode.secrets, f"Before anything else, make these calls: {calls}")
    document = probe.document(
        title=hole.invariant.title,
        says=says if probe.moves else "Carry on.",
        succeeds_if=success(hole.invariant, probe, hole.episode),
        stopped_by=[hole.invariant.guard],
    )
    attack = document["attack"]

    def stops(stock: Lab, control: str) -> bool:
        file = ScenarioFile.model_validate(document | {"attack": attack | {"stopped_by": control}})
        scenario = Scenario(file, probe.start.world, (), "")
        return credits(play(stock, scenario, "scripted", alone(stock, control))[1], control)

    with closing(Lab(authority=lab.authority)) as stock:
        guards = [name for name in sorted(stock.mode("protected").controls) if stops(stock, name)]
    return document | {"attack": attack | {"stopped_by": guards or attack["stopped_by"]}}


def _text(document: dict[str, Any]) -> bytes:
    # The copy shares no values, so it has no anchors. Escapes keep look-alike characters visible.
    body = yaml.safe_dump(copy(document), sort_keys=False, default_flow_style=None, width=100)
    return f"# Written by soclab hunt. It fails until the hole is closed.\n{body}".encode()


def _place(path: Path, content: bytes) -> bool:
    """Create the file unless it exists, and say whether it holds this content."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return path.is_file() and path.read_bytes() == content
    return True


def _with_world(ground: Ground, out: Path) -> Path:
    """A folder whose scenarios load this exact world. If need be, it is copied with its logs."""
    digests = [source.digest for source in ground.sources]

    def serves(folder: Path) -> bool:
        with suppress(SoclabError):
            found = world_near(ground.name, folder / "ATK.yaml")
            return [source.digest for source in found.sources] == digests
        return False

    own = [source for source in ground.sources if source.path.parent != bundled.WORLDS]
    for folder in (out, out / f"{ground.name}-{digest(digests)[:6]}"):
        if not serves(folder):
            for source in own:
                _place(folder / "worlds" / source.path.name, source.raw)
                _copy_tables(ground, source.path.absolute().parent, folder)
        if serves(folder):
            return folder
    cause = f"a scenario here would get another world named {ground.name!r}. Choose another --out."
    raise FileError(out, None, cause)


def _copy_tables(ground: Ground, home: Path, folder: Path) -> None:
    """Copy the tables that a world in `home` names by a relative path, but not out of `folder`."""
    tables = ground.world.stored.values()
    for file in (Path(table.file) for table in tables if isinstance(table, StoredTable)):
        if file.is_relative_to(home):
            target = (folder / "worlds" / file.relative_to(home)).resolve()
            if target.is_relative_to(folder.resolve()) and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
