"""Writes imported files: all of them or none, and never over another file."""

import io
import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from pytest_soclab.errors import FileError, SoclabError
from pytest_soclab.files import yamlfile


def render(scenario: Mapping[str, Any], comment: str) -> bytes:
    """YAML that the lab reads back as exactly these values."""
    plain = json.loads(json.dumps(scenario))  # Unshares values, so that no alias is written.
    body = yaml.safe_dump(
        plain, sort_keys=False, default_flow_style=None, allow_unicode=True, width=100
    )
    raw = f"# {comment}\n{body}".encode()
    _require_same(plain, yamlfile.parse(Path(scenario["id"]), raw).data)
    return raw


def _require_same(written: Any, read: Any) -> None:
    if isinstance(written, dict):
        written, read = list(written.values()), list(read.values())
    if isinstance(written, list):
        for pair in zip(written, read, strict=True):
            _require_same(*pair)
    elif written != read:
        raise SoclabError(f"a scenario file cannot hold the value {written!r:.60}")


def write_all(folder: Path, files: Mapping[str, bytes | Path]) -> None:
    """Each file is given as its bytes, or as a file to copy. Its name may be a whole path."""
    if folder.exists() and not folder.is_dir():
        raise FileError(folder, None, "is not a folder")
    paths = {folder / name: content for name, content in files.items()}
    for path in paths:
        if path.exists() or path.is_symlink():
            raise FileError(path, None, "exists, so nothing was written. Choose another folder.")
    new_folders = [path for path in (folder, *folder.parents) if not path.exists()]
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, content in paths.items():
            source = content.open("rb") if isinstance(content, Path) else io.BytesIO(content)
            with source, path.open("xb") as file:
                written.append(path)
                shutil.copyfileobj(source, file)
    except BaseException:
        for path in written:
            path.unlink()
        for path in filter(Path.is_dir, new_folders):
            path.rmdir()
        raise
