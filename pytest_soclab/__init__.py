"""Find out how much authority an AI agent has earned in a security operations centre.

The names in `__all__` are the public interface. Every submodule is private. Each name is imported
when it is first used, because pytest loads this package in every project that has it installed.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

if TYPE_CHECKING:
    from pytest_soclab._public import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__all__" or name.startswith("assert_") or name[:1].isupper():
        public = import_module("pytest_soclab._public")
        if name == "__all__" or name in public.__all__:
            return getattr(public, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
