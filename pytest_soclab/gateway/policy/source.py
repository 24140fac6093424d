"""A policy folder, read as OPA reads it."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from pytest_soclab.errors import FileError
from pytest_soclab.files import jsonfile, textfile, yamlfile
from pytest_soclab.world.fields import copy

_NEAR_NAME = re.compile(r"(.+\.(?:rego|json|ya?ml))(?:\.txt|\s+)?", re.IGNORECASE)
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?")
_NOT_TEXT_TO_OPA = re.compile(
    r"y|n|yes|no|on|off|[-+]?(\.inf|\.nan|0[box][0-9a-f_]+"
    r"|\.?[0-9][0-9_]*(\.[0-9_]*)?(e[-+]?[0-9]+)?)",
    re.IGNORECASE,
)


class Source(NamedTuple):
    """The Rego modules without their tests, and the data files under their folders' names."""

    modules: dict[Path, str]
    data: dict[str, Any]


def read_policy(folder: Path) -> Source:
    if not folder.exists():
        raise FileError(folder, None, "does not exist")
    modules: dict[Path, str] = {}
    data: dict[str, Any] = {}
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
        parts = path.relative_to(folder).parts
        if any(part.startswith(".") for part in parts) or not path.is_file():
            continue
        if path.suffix == ".rego":
            if not path.stem.endswith("_test"):
                modules[path] = textfile.read(path)
        elif path.suffix in (".json", ".yaml", ".yml"):
            value = _data(path)
            for part in reversed(parts[:-1]):
                value = {part: value}
            _merge(data, value, path, "data")
        elif near := _NEAR_NAME.fullmatch(path.name):
            stem, _, suffix = near[1].rpartition(".")
            raise FileError(path, None, f"would not be read. Rename it to {stem}.{suffix.lower()}.")
    if not modules:
        raise FileError(folder, None, "holds no .rego file")
    return Source(modules, data)


def _merge(into: dict[str, Any], new: dict[str, Any], path: Path, place: str) -> None:
    for key, value in new.items():
        if key not in into:
            into[key] = value
        elif isinstance(into[key], dict) and isinstance(value, dict):
            _merge(into[key], value, path, f"{place}.{key}")
        else:
            raise FileError(path, None, f"sets {place}.{key}, which another file has set")


def _meaning(text: str) -> Any:
    """Read a bare YAML value. Refuse one such as `no` or `010`, which OPA would reinterpret."""
    if _DECIMAL.fullmatch(text):
        return json.loads(text)
    if _NOT_TEXT_TO_OPA.fullmatch(text):
        raise ValueError(
            f"OPA does not read {text} as text. Put it in quotes, or write true, false or a "
            "plain number."
        )
    return yamlfile.plain(text)


def _data(path: Path) -> dict[str, Any]:
    if path.suffix == ".json":
        value = jsonfile.read(path)
    else:
        value = yamlfile.parse(path, textfile.read_bytes(path), _meaning).data
    if not isinstance(value, dict):
        raise FileError(path, 1, "the data of a policy must be a mapping")
    unshared: dict[str, Any] = copy(value)  # Merging must not alter an alias.
    return unshared
