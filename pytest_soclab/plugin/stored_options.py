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
    if option.soclab_tools is None and plan.digests.tool_map:
        from pytest_soclab.toolmap.choose import source_of

        option.soclab_tools = _typed(plan, "tools")
        for typed in option.soclab_tools:
            if isinstance(path := source_of(typed, here), Path):
                _require_in_project(source, "tools", typed, path, folder)
    if option.soclab_dataset is None and plan.digests.dataset:
        typed = option.soclab_dataset = _typed(plan, "dataset")[0]
        _require_in_project(source, "dataset", typed, here / Path(typed).expanduser(), folder)


def _require_in_project(source: "Source", name: str, typed: str, path: Path, folder: Path) -> None:
    """A tool map may hold code, and none that came with a run folder is run unasked."""
    if not path.is_file() or path.resolve().is_relative_to(folder.resolve()):
        raise SoclabError(
            f"{source.name} was stored with the {_FILES[name][1]} {typed}, which is not in this "
            f"project. Name it with --soclab-{name}."
        )


def _typed(plan: Plan, name: str) -> list[str]:
    prefix = f"--soclab-{name}="
    return [word.removeprefix(prefix) for word in plan.options if word.startswith(prefix)] or [""]


def require_same_files(source: "Source", plan: Plan) -> None:
    for name, (digest, label) in _FILES.items():
        was, now = (getattr(each.digests, digest) for each in (source.plan, plan))
        if was is None and now is not None:
            raise SoclabError(f"{source.name} was stored with no {label}. Drop --soclab-{name}.")
        if was != now:
            raise SoclabError(
                f"the {label} is not the one that {source.name} was stored with "
                f"({' + '.join(_typed(source.plan, name))}, as it was then). "
                "Use that, or store a new run."
            )
