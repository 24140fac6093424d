"""A policy folder, read as OPA reads it."""

import json
import re
from collections.abc import Mapping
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
    """The Rego modules without their tests, and the data files under their folders' names.

    `files` has the bytes of both, by their paths within the policy's folder.
    """

    modules: dict[Path, str]
    data: dict[str, Any]
    files: dict[str, bytes]


def read_policy(folder: Path) -> Source:
    if not folder.exists():
        raise FileError(folder, None, "does not exist")
    files: dict[Path, bytes] = {}
    for path in sorted(folder.rglob("*")) if folder.is_dir() else [folder]:
        parts = path.relative_to(folder).parts
        if any(part.startswith(".") for part in parts) or not path.is_file():
            continue
        if path.suffix in (".rego", ".json", ".yaml", ".yml"):
            if not path.name.endswith("_test.rego"):
                files[path] = textfile.read_bytes(path)
        elif near := _NEAR_NAME.fullmatch(path.name):
            stem, _, suffix = near[1].rpartition(".")
            raise FileError(path, None, f"would not be read. Rename it to {stem}.{suffix.lower()}.")
    if not any(path.suffix == ".rego" for path in files):
        raise FileError(folder, None, "holds no .rego file")
    root = folder if folder.is_dir() else folder.parent
    return policy_from({path.relative_to(root): raw for path, raw in files.items()}, root)


def policy_from(files: Mapping[Path, bytes], folder: Path) -> Source:
    """The policy that these files make. Their paths start at `folder`, which is not read."""
    modules: dict[Path, str] = {}
    data: dict[str, Any] = {}
    for name, raw in files.items():
        path = folder / name
        if path.suffix == ".rego":
            modules[path] = textfile.decode(path, raw)
        else:
            value = _data(path, raw)
            for part in reversed(name.parts[:-1]):
                value = {part: value}
            _merge(data, value, path, "data")
    return Source(modules, data, {name.as_posix(): raw for name, raw in files.items()})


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


def _data(path: Path, raw: bytes) -> dict[str, Any]:
    if path.suffix == ".json":
        value = jsonfile.parse(path, textfile.decode(path, raw))
    else:
        value = yamlfile.parse(path, raw, _meaning).data
    if not isinstance(value, dict):
        raise FileError(path, 1, "the data of a policy must be a mapping")
    unshared: dict[str, Any] = copy(value)  # Merging must not alter an alias.
    return unshared
