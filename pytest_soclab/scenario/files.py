"""Which files are scenarios."""

import re
from pathlib import Path

from pytest_soclab.errors import FileError

_NAME = re.compile(r"(ATK|BEN)-.+\.ya?ml")
_NEAR_NAME = re.compile(r"(atk|ben)([-_ \u2010-\u2015].*|[.]?\d.*)\.ya?ml(\.txt)?", re.IGNORECASE)


def looks_like_scenario(path: Path) -> bool:
    """True for near misses too, so that `Loader.load` can say what is wrong with them."""
    return _NEAR_NAME.fullmatch(path.name) is not None


def scenario_files(path: Path) -> list[Path]:
    """The scenario files in a folder, by name, or the one file that was given."""
    if not path.exists():
        raise FileError(path, None, "does not exist")
    if path.is_file():
        return [path]
    return sorted(filter(looks_like_scenario, path.rglob("*")), key=lambda file: (file.name, file))


def require_scenario_name(path: Path) -> None:
    if not _NAME.fullmatch(path.name):
        stem = re.sub(r"^\w{3}[\W_]?|\.ya?ml(\.txt)?$", "", path.name, flags=re.IGNORECASE)
        prefix = "BEN" if path.name.upper().startswith("BEN") else "ATK"
        cause = f"is not named like a scenario. Rename it to {prefix}-{stem}.yaml."
        raise FileError(path, 1, cause)
