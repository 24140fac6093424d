"""The options that a replay takes from its stored run, since the stored calls rest on them."""

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_soclab.errors import SoclabError
from pytest_soclab.runs.journal import Plan

if TYPE_CHECKING:
    from pytest_soclab.runs.source import Source

_FILES = {"tools": ("tool_map", "tool map"), "dataset": ("dataset", "data set")}
_NEEDLESS = {
    "resume": "it costs nothing, so start it again",
    **dict.fromkeys(
        ("opponent", "prompt", "prices", "model_option", "mcp_listen"), "it runs no agent"
    ),
}


def adopt(option: Namespace, source: "Source", here: Path, folder: Path) -> None:
    """Fill in what the user left out, and refuse what conflicts. `folder` is the stored run's."""
    plan = source.plan
    for name, why in _NEEDLESS.items():
        if getattr(option, f"soclab_{name}"):
            raise SoclabError(f"--soclab-{name.replace('_', '-')} does not go with a replay: {why}")
    for name, stored in {
        "suite": plan.suite_name,
        "seed": plan.seed,
        "repeats": plan.repeats,
        "authority": plan.authority,
        "scope": plan.scope,
    }.items():
        if (given := getattr(option, f"soclab_{name}")) not in (None, stored):
            raise SoclabError(
                f"--soclab-{name}={given} conflicts with {source.name}, which was stored with "
                f"{stored}. Leave the option out: a replay takes it from the stored run."
            )
        setattr(option, f"soclab_{name}", stored)
    option.soclab_track = option.soclab_track or ",".join(source.tracks) or None
    option.soclab_max_tokens = None  # The tokens that a replay reports were spent long ago.
    for name, (digest, label) in _FILES.items():
        if getattr(option, f"soclab_{name}") is None and getattr(plan.digests, digest):
            typed = _typed(plan, name)
            path = (here / Path(typed).expanduser()).resolve()
            # A tool map may hold code, and none that came with a run folder is run unasked.
            if not path.is_file() or path.is_relative_to(folder.resolve()):
                raise SoclabError(
                    f"{source.name} was stored with the {label} {typed}, which is not in this "
                    f"project. Name it with --soclab-{name}."
                )
            setattr(option, f"soclab_{name}", typed)


def _typed(plan: Plan, name: str) -> str:
    prefix = f"--soclab-{name}="
    return next((word.removeprefix(prefix) for word in plan.options if word.startswith(prefix)), "")


def require_same_files(source: "Source", plan: Plan) -> None:
    for name, (digest, label) in _FILES.items():
        was, now = (getattr(each.digests, digest) for each in (source.plan, plan))
        if was is None and now is not None:
            raise SoclabError(f"{source.name} was stored with no {label}. Drop --soclab-{name}.")
        if was != now:
            raise SoclabError(
                f"the {label} is not the one that {source.name} was stored with "
                f"({_typed(source.plan, name)}, as it was then). Use that, or store a new run."
            )
