"""The lab and the scenarios of the project in the current folder, as pytest would find them."""

import argparse
import sys
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path

import pluggy
import pytest

from pytest_soclab.cli.received import in_a_run, keep_runs_off_the_import_path
from pytest_soclab.errors import FileError, SoclabError, UnknownName
from pytest_soclab.files.yamlfile import Document
from pytest_soclab.lab.lab import Lab
from pytest_soclab.plugin import extensions, hookspecs
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.scoring.report import BASIC
from pytest_soclab.suite.loader import require_new_id
from pytest_soclab.suite.worlds import Worlds, world_names
from pytest_soclab.telemetry.answer import Data
from pytest_soclab.telemetry.store import close_store
from pytest_soclab.telemetry.tables import stored_tables
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.tracks.suites import SUITES, belongs
from pytest_soclab.world.case import Case
from pytest_soclab.world.state import State

OWN_SCENARIOS = Path("scenarios")


def add_path(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help="a scenario, or a folder of them; by default the built-in ones and ./scenarios",
    )


def add_lab_options(parser: argparse.ArgumentParser, *, needs_writes: bool = True) -> None:
    """A command that `needs_writes` tests the controls on them, and so refuses L2."""

    def authority(given: str) -> str:
        if given == "L2" and needs_writes:
            raise argparse.ArgumentTypeError(
                "this command tests the controls on writes, and at L2 an agent makes none. "
                "Use L3, L4 or L5, or run pytest --soclab-authority=L2"
            )
        return given

    offered = ["L3", "L4", "L5"] if needs_writes else ["L2", "L3", "L4", "L5"]
    parser.add_argument("--policy", type=Path, metavar="DIR", help="your own Rego policy")
    parser.add_argument("--controls", type=Path, metavar="DIR", help="your own controls")
    parser.add_argument(
        "--authority", type=authority, choices=offered, default="L4", help="default: %(default)s"
    )


def hooks(runs: Collection[Path] = ()) -> pluggy.HookRelay:
    """The lab's hooks in the installed pytest plugins and in ./conftest.py.

    No code is loaded from the folders `runs`, or from any other run folder.
    """
    keep_runs_off_the_import_path(runs)
    manager = pluggy.PluginManager("pytest")
    manager.add_hookspecs(hookspecs)
    manager.register(extensions.BuiltInHooks())
    for name, plugin in _plugins(runs):
        found = {key: value for key, value in vars(plugin).items() if key in vars(manager.hook)}
        marked = {key: staticmethod(pytest.hookimpl(hook)) for key, hook in found.items()}
        manager.register(type(name, (), marked)())
    return manager.hook


def _may_extend_the_lab(entry: EntryPoint) -> bool:
    """Whether a plugin mentions soclab. The others are not imported, since some take seconds."""
    if entry.dist is None or entry.module.startswith("pytest_soclab."):
        return False
    module = Path(str(entry.dist.locate_file(entry.module.replace(".", "/"))))
    sources = [
        path for path in (module.with_suffix(".py"), module / "__init__.py") if path.is_file()
    ]
    said = [
        entry.dist.name,
        *(entry.dist.requires or ()),
        *(p.read_text("latin-1") for p in sources),
    ]
    return not sources or any("soclab" in text for text in said)


def _plugins(runs: Collection[Path]) -> Iterator[tuple[str, object]]:
    try:
        for entry in entry_points(group="pytest11"):
            name = entry.name
            if _may_extend_the_lab(entry):
                yield name, entry.load()
        name = "conftest.py"
        received = in_a_run(Path.cwd(), runs) or in_a_run(Path(name), runs)
        is_own = Path(name).is_file() and not received
        if is_own and (spec := spec_from_file_location("conftest", name)):
            _put_project_on_import_path(runs)
            module = sys.modules["conftest"] = module_from_spec(spec)
            assert spec.loader is not None
            spec.loader.exec_module(module)
            yield name, module
            listed = getattr(module, "pytest_plugins", ())
            for name in [listed] if isinstance(listed, str) else listed:
                if find_spec(name):  # pytest's own, such as pytester, go by a short name.
                    yield name, import_module(name)
    except Exception as error:
        raise SoclabError(f"{name} cannot be loaded: {type(error).__name__}: {error}") from None


def _put_project_on_import_path(runs: Collection[Path]) -> None:
    """A run folder in the project must not be imported in place of a missing optional library."""
    for folder in Path.cwd().iterdir():
        name = folder.name
        if name.isidentifier() and in_a_run(folder, runs) and not find_spec(name):
            sys.modules[name] = None  # type: ignore[assignment]  # Python then refuses the import.
    sys.path.append(str(Path.cwd()))


@contextmanager
def open_lab(args: argparse.Namespace) -> Iterator[Lab]:
    hook = hooks()
    lab = Lab(
        policy=getattr(args, "policy", None),
        controls_folder=getattr(args, "controls", None),
        gateway_spec=getattr(args, "gateway", None),
        authority=getattr(args, "authority", "L4"),
        coded_controls=extensions.gather_controls(hook),
        oracles=extensions.gather_oracles(hook),
        tracks=extensions.gather_tracks(hook),
    )
    with closing(lab):
        yield lab


def reader(run: Path) -> RunReader:
    hook = hooks([run])
    return RunReader(run, extensions.gather_oracles(hook), extensions.gather_tracks(hook))


def built_in(lab: Lab) -> list[Case]:
    return [lab.loader.load(path) for path in RESPONSE.files()]


def add_track(parser: argparse.ArgumentParser, default: str) -> None:
    purpose = f"with no PATH, the tracks to take, or all; default: {default}"
    parser.add_argument("--track", default=default, metavar="NAME[,...]", help=purpose)


def add_suite(parser: argparse.ArgumentParser) -> None:
    purpose = "with no PATH, the suite of the response track; default: %(default)s"
    parser.add_argument("--suite", choices=SUITES, default=BASIC, help=purpose)


def scenarios(
    lab: Lab, path: Path | None, track: str = RESPONSE.name, suite: str = BASIC
) -> list[Case]:
    """Those under `path`, or else the built-in ones and the project's, of a suite and tracks."""
    if path is not None:
        if found := lab.loader.load_all(path.absolute()):
            return found
        raise FileError(path, None, "holds no ATK-*.yaml or BEN-*.yaml file")
    names = list(lab.tracks) if track == "all" else track.split(",")
    for name in set(names) - set(lab.tracks):
        raise UnknownName("track", name, [*lab.tracks, "all"])
    tracks = {**lab.tracks, RESPONSE.name: SUITES[suite]}
    shipped = (lab.loader.load(file) for name in names for file in tracks[name].files())
    known = {scenario.id: scenario for scenario in shipped}
    for scenario in lab.loader.load_all(OWN_SCENARIOS.absolute()) if OWN_SCENARIOS.is_dir() else ():
        is_copy = scenario.id in known and known[scenario.id].digest == scenario.digest
        if scenario.track in names and belongs(scenario, suite) and not is_copy:
            require_new_id(scenario, known.setdefault(scenario.id, scenario).sources[0].path)
    return list(known.values())


@cache
def built_in_ids() -> frozenset[str]:
    return frozenset(path.stem for path in RESPONSE.files())


@contextmanager
def open_data(name: str) -> Iterator[tuple[State, Data]]:
    """A world of this project or a built-in one, with the tables that `query` would see in it."""
    worlds, asking = Worlds(), Document(OWN_SCENARIOS.absolute() / "-", b"", None)
    if name not in (known := world_names(asking.path)):
        raise UnknownName("world", name, known)
    try:
        world = worlds.named(name, asking)[0]
        tools = (*world.tools.values(), *worlds.named("siem", asking)[0].tools.values())
        offered = next(tool.includes for tool in tools if tool.does == "query")
        kinds = {table: kind for table, kind in offered.items() if kind in world.kinds}
        state = State(world, world.tenant, {})
        yield state, Data(state, stored_tables(world), kinds, world.tenant)
    finally:
        close_store()
