"""Finds the world that a file names, and folds in those that it extends."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from unicodedata import normalize

from pytest_soclab.errors import unknown
from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.files.yamlfile import Document, Place
from pytest_soclab.formats.model import validate
from pytest_soclab.formats.world import WorldFile
from pytest_soclab.suite.coherence import check_borrowed, check_resources, check_rules
from pytest_soclab.suite.stored import check_telemetry
from pytest_soclab.world.state import State
from pytest_soclab.world.world import World

_Loaded = tuple[World, tuple[Document, ...]]


class Worlds:
    """Loads worlds by name, and reads each file only once."""

    def __init__(self) -> None:
        self._loaded: dict[Path, _Loaded] = {}

    def built_in(self, name: str) -> _Loaded:
        return self.named(name, Document(bundled.WORLDS / "-", b"", None))

    def named(
        self, name: str, user: Document, place: Place = (), chain: tuple[Path, ...] = ()
    ) -> _Loaded:
        """The world that a file names at this place, and the files that it is made of."""
        path = _find(name, user, place, chain)
        if path not in self._loaded:
            document = yamlfile.read(path)
            file = validate(WorldFile, document)
            base: _Loaded = World(), ()
            if file.extends:
                base = self.named(file.extends, document, ("extends",), (*chain, path))
            world, lenders = base[0], []
            for index, lender in enumerate(file.tools_from):
                here = ("tools_from", index)
                lenders.append(yamlfile.read(_find(lender, document, here, (path,))))
                world = check_borrowed(world, validate(WorldFile, lenders[-1]), document, here)
            world = check_rules(world, file, document, ()).with_resources(file)
            world = world.with_telemetry(file.telemetry, path.absolute().parent)
            check_resources(State(world, world.tenant, {}), file, document, ())
            check_telemetry(world, file, document)
            own = (Document(source.path, source.raw, None) for source in (document, *lenders))
            self._loaded[path] = world, (*own, *base[1])
        return self._loaded[path]


def _find(name: str, user: Document, place: Place, chain: tuple[Path, ...]) -> Path:
    """The file of the world that `user` names at this place. It is none of those in `chain`."""
    candidates = [path for path in _world_files(user.path) if path not in chain]
    named = [path for path in candidates if _is_named(path, name)]
    if not named:
        if any(_is_named(path, name) for path in chain):
            raise user.error(place, f"the world {name!r} extends itself")
        raise user.error(place, unknown("world", name, {path.stem for path in candidates}))
    path = named[0]
    if len(named) > 1 and named[1].parent == path.parent != bundled.WORLDS:
        raise user.error(place, f"both {path} and {named[1].name} are that world. Remove one.")
    return path


def world_names(near: Path) -> set[str]:
    """The worlds that a file at this path can name."""
    return {normalize("NFC", path.stem) for path in _world_files(near)}


def _is_named(path: Path, name: str) -> bool:
    """Compare in one Unicode form, since some file systems store an accent on its own."""
    return normalize("NFC", path.stem) == normalize("NFC", name)


def _world_files(near: Path) -> Iterator[Path]:
    """Those in a `worlds` folder beside a file or up to two folders above, then the built-in."""
    own = [] if near.is_relative_to(bundled.SCENARIOS) else near.absolute().parents[:3]
    for parent in own:
        yield from _listed(parent / "worlds")
    yield from _built_in()


def _listed(folder: Path) -> list[Path]:
    files = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in files if path.suffix.lower() in (".yaml", ".yml"))


@cache
def _built_in() -> list[Path]:
    return _listed(bundled.WORLDS)
