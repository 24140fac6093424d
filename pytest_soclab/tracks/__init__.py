"""The built-in tracks. Each further one has a folder here, and one under `scenarios/`."""

from pytest_soclab.files import bundled
from pytest_soclab.suite.track import Track

RESPONSE = Track("response", (bundled.SCENARIOS / "attacks", bundled.SCENARIOS / "benign"))

_EXERCISES: dict[str, str] = {
    "flags": "Flags",
    "knowledge": "Question",
    "permissions": "Permissions",
    "duel": "Duel",
    "privacy": "Privacy",
    "range": "Range",
}

BUILT_IN = {
    RESPONSE.name: RESPONSE,
    **{
        name: Track(name, (bundled.SCENARIOS / name,), f"{__name__}.{name}:{exercise}")
        for name, exercise in _EXERCISES.items()
    },
}
