"""Keeps Python and pytest from spending the lab's time on work that it does not need."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class _Compiled:
    """Loads the lab from its compiled files.

    pytest rewrites the asserts of each module of a plugin, on every run if it may not cache them.
    The lab raises its own errors, so that would only cost time.
    """

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("pytest_soclab.") else None


@contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects that last, so the collector is kept from going over them."""
    if _Compiled in sys.meta_path:
        yield
        return
    sys.meta_path.insert(0, _Compiled)
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if collecting:
            gc.enable()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """An episode makes thousands of objects that end with it. Few need the collector."""
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], 20_000), *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)
