"""A policy folder, read as OPA reads it."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pytest_soclab.errors import FileError
from pytest_soclab.scenario import jsonfile, textfile, yamlfile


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
        if path.suffix == ".rego" and not path.stem.endswith("_test"):
            modules[path] = textfile.read(path)
        elif path.suffix in (".json", ".yaml", ".yml"):
            value = _data(path)
            for part in reversed(parts[:-1]):
                value = {part: value}
            _merge(data, value, path, "data")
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


def _as_json(path: Path) -> str:
    # The scenario reader gives the better errors, but keeps 1.50 as text where OPA reads a number.
    text = yamlfile.read(path).text
    try:
        return json.dumps(yaml.safe_load(text), default=str)
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise FileError(path, None, f"cannot be read as JSON data: {error}") from None


def _data(path: Path) -> dict[str, Any]:
    value = jsonfile.read(path) if path.suffix == ".json" else json.loads(_as_json(path))
    if not isinstance(value, dict):
        raise FileError(path, 1, "the data of a policy must be a mapping")
    return value
