"""The built-in tracks. Each further one has a folder here, and one under `scenarios/`."""

from pytest_soclab.lab.track import Track
from pytest_soclab.scenario import bundled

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
