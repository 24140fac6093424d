import shlex
from collections.abc import Sequence

from pytest_soclab.scoring.card import RESPONSE


def selection(name: str, variant: str | None, path: str | None) -> list[str]:
    """The arguments that select an episode. `path` is the file of a user's own scenario."""
    by_name = ["-k", name]
    return [path, *(by_name if variant else ())] if path else by_name


def rerun_command(options: Sequence[str], mode: str, track: str, selection: Sequence[str]) -> str:
    """The command that runs a selection again, with each option that shapes an episode."""
    tracks = [] if track == RESPONSE else [f"--soclab-track={track}"]
    return shlex.join(["pytest", f"--soclab-mode={mode}", *options, *tracks, *selection])
