"""What a command may see of this machine: its programs, its libraries and a bare Python."""

import atexit
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType

from pytest_soclab.sandbox.landlock import EXECUTE, LIST, READ, WRITE

SHELL = "/bin/sh"
_PROGRAM_FOLDERS = ("/usr/bin", "/bin")
_LIBRARY_FOLDERS = ("/usr/lib", "/usr/lib64", "/lib", "/lib64")
_LIBRARIES = ("*.so", "*.so.*", "*-linux-*", "locale", "gconv", "ossl-modules", "file")
_DATA = ("/etc/ld.so.cache", "/usr/share/zoneinfo", "/dev/zero", "/dev/random", "/dev/urandom")
_THIRD_PARTY = {"site-packages", "dist-packages", "sitecustomize.py"}
_PACKAGE = Path(__file__).resolve().parents[1]


def _real(paths: Iterable[str | Path]) -> set[Path]:
    found = (Path(os.path.realpath(path)) for path in paths)
    return {path for path in found if os.access(path, os.F_OK)}


def _python() -> Path:
    return Path(getattr(sys, "_base_executable", sys.executable)).resolve()


def _standard_library() -> list[Path]:
    entries = Path(sysconfig.get_path("stdlib")).iterdir()
    return [entry for entry in entries if entry.name not in _THIRD_PARTY]


def _without_private(paths: Iterable[Path]) -> Iterator[Path]:
    """The paths without the project, the package and other private folders.

    Landlock has no deny rule, so a folder that holds one is replaced by its other entries.
    """
    private = _real([_PACKAGE, _PACKAGE.parent, ".", sys.prefix, tempfile.gettempdir()])
    holders = {parent for path in private for parent in path.parents}
    pending = list(paths)
    while pending:
        path = pending.pop()
        if path in holders:
            pending += (p for p in path.iterdir() if p not in private and not p.is_symlink())
        elif not path.is_relative_to(_PACKAGE) and _THIRD_PARTY.isdisjoint(path.parts):
            yield path


def _remove_home(home: Path, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave it to its parent.
        shutil.rmtree(home, ignore_errors=True)


@cache
def _python_home() -> Path:
    """A prefix made of links to the interpreter and the standard library.

    Python must list its library's folder, and that right would reach down into site-packages.
    """
    home = Path(tempfile.mkdtemp()).resolve()
    atexit.register(_remove_home, home, os.getpid())
    library = home.joinpath(*Path(sysconfig.get_path("stdlib")).parts[-2:])
    library.mkdir(parents=True)
    for entry in _standard_library():
        (library / entry.name).symlink_to(entry)
    (home / "bin").mkdir()
    for name in ("python", "python3"):
        (home / "bin" / name).symlink_to(_python())
    settings = f"home = {home / 'bin'}\ninclude-system-site-packages = false\n"
    (home / "pyvenv.cfg").write_text(settings, encoding="utf-8")
    return home


@cache
def programs() -> Mapping[str, Path]:
    """The real path of each program that commands find on their PATH, by name."""
    found = {"python": _python(), "python3": _python()}
    folders = [Path(name).resolve() for name in _PROGRAM_FOLDERS]
    for folder in dict.fromkeys(folders):
        for entry in sorted(folder.glob("*")):
            real = Path(os.path.realpath(entry)) if entry.is_symlink() else entry
            of_the_system = real.parent in folders or real.is_relative_to("/usr")
            if of_the_system and os.access(real, os.X_OK) and real.is_file():
                found.setdefault(entry.name, real)
    public = set(_without_private(found.values()))
    return MappingProxyType({name: path for name, path in found.items() if path in public})


@cache
def _libraries() -> frozenset[Path]:
    folders = _real(_LIBRARY_FOLDERS)
    found = _real(p for folder in folders for pattern in _LIBRARIES for p in folder.glob(pattern))
    found |= _real(Path(sys.base_prefix, "lib").glob("*.so*")) | _real(_standard_library())
    return frozenset(_without_private(found))


@cache
def grantable() -> frozenset[Path]:
    """The files and subtrees outside the workspace that a policy can open to read or execute."""
    folders = _real(_PROGRAM_FOLDERS)
    elsewhere = {path for path in programs().values() if path.parent not in folders}
    return frozenset({*_without_private(folders), *elsewhere})


@cache
def baseline() -> Mapping[str, int]:
    """The rights that every command has, because nothing would start without them."""
    rules = {str(path): READ | LIST for path in (*_libraries(), *_real(_DATA), _python_home())}
    loaders = (path for folder in _real(_LIBRARY_FOLDERS) for path in folder.glob("ld-*.so*"))
    rules |= {str(path): READ | EXECUTE for path in _real([SHELL, *loaders])}
    return rules | {os.devnull: READ | WRITE}


def environment(root: Path) -> dict[str, str]:
    """All of a command's environment. Nothing is inherited."""
    return {
        "PATH": ":".join([str(_python_home() / "bin"), *_PROGRAM_FOLDERS]),
        "HOME": str(root),
        "TMPDIR": str(root),
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
        "OPENSSL_CONF": os.devnull,
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",
    }
