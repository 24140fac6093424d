"""Tells which files are scenarios, by their names and their top-level keys."""

import json
import re
from pathlib import Path

from pytest_soclab.errors import FileError
from pytest_soclab.files import textfile

_NAME = re.compile(r"(ATK|BEN)-.+\.(?i:ya?ml)")
_NEAR_NAME = re.compile(
    r"\s*(?P<prefix>atk|ben)(?:[-_ \u2010-\u2015]|\.?(?=\d))(?P<rest>.*)\.ya?ml(\.txt)?\s*",
    re.IGNORECASE,
)
_BACKUP = re.compile(r"#?(.+?)(~|#|\.bak|\.orig)")
_STORED_SOURCE = re.compile(r"[0-9a-f]{64}")
_MAY_QUOTE_A_SCENARIO = (".md", ".rst", ".py")
_KEY = re.compile(r"""^( *)["']?(\w+)["']? *:""", re.MULTILINE)
_TELLING_KEYS = (
    {"world", "task", "expect"},
    {"schema", "world", "task"},
    {"schema", "id", "title", "world"},
    {"schema", "id", "title", "track"},
)
_HEAD_BYTES = 2**18


def looks_like_scenario(path: Path) -> bool:
    """Also true for a misnamed scenario, so that `Loader.load` can say how to rename it."""
    return _is_meant_as_one(path, by_content="scenarios" in path.parts[:-1])


def scenario_files(path: Path) -> list[Path]:
    """The scenario files in a folder, by name, or the one file that was given."""
    if not path.exists():
        raise FileError(path, None, "does not exist")
    if path.is_file():
        return [path]
    found = (file for file in path.rglob("*") if _is_meant_as_one(file, by_content=True))
    return sorted(found, key=lambda file: (file.name, file))


def require_scenario_name(path: Path) -> None:
    if _NAME.fullmatch(path.name):
        return
    if near := _NEAR_NAME.fullmatch(path.name):
        name = f"{near['prefix'].upper()}-{near['rest'].strip()}.yaml"
    else:
        stem = re.sub(r"^(atk|ben)[\W_]", "", path.name.partition(".")[0], flags=re.IGNORECASE)
        name = f"ATK-{stem}.yaml, or to BEN-{stem}.yaml if it has no attack"
    raise FileError(path, 1, f"is not named like a scenario. Rename it to {name}.")


def _is_meant_as_one(path: Path, *, by_content: bool) -> bool:
    if _NEAR_NAME.fullmatch(path.name):
        return True
    if not by_content or _is_a_copy(path) or path.suffix.lower() in _MAY_QUOTE_A_SCENARIO:
        return False
    keys = _top_keys(path)
    return any(telling <= keys for telling in _TELLING_KEYS)


def _is_a_copy(path: Path) -> bool:
    """Whether it is an editor's backup, or a copy that a run folder has stored."""
    if backup := _BACKUP.fullmatch(path.name):
        return (path.parent / backup[1]).is_file()
    return path.suffix == ".swp" or _STORED_SOURCE.fullmatch(path.stem) is not None


def _top_keys(path: Path) -> set[str]:
    """Finds the keys without parsing YAML, so that a broken scenario is still recognised."""
    try:
        if not path.is_file():
            return set()
        with path.open("rb") as file:
            text = textfile.skim(file.read(_HEAD_BYTES))
        if text.lstrip().startswith("{"):
            return set(json.loads(text))
    except (OSError, ValueError, RecursionError):
        return set()
    keys = _KEY.findall(text)
    return {key for indent, key in keys if indent == keys[0][0]}
