"""Where the built-in scenarios, controls and policy are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the data inside the package. An editable install finds it in the checkout.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

SCENARIOS = _DATA / "scenarios"
WORLDS = SCENARIOS / "worlds"
CONTROLS = _DATA / "controls"
POLICY = _DATA / "policy"
