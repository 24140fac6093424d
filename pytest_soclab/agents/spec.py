"""From the text of `--soclab-agent` to an agent."""

import importlib
import sys
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path

from pytest_soclab.agents import builtin
from pytest_soclab.agents.protocol import Agent
from pytest_soclab.errors import SoclabError, unknown
from pytest_soclab.world.scenario import Scenario

Factory = Callable[[Scenario], Agent]
"""Only a built-in agent is made from the scenario. Any other ignores it."""


def load_agent(spec: str, project: Path) -> Factory:
    if spec in builtin.NAMES:
        return partial(builtin.BuiltIn, spec)
    module, colon, function = spec.rpartition(":")
    if not (colon and module and function):
        raise SoclabError(f"{unknown('agent', spec, builtin.NAMES)} Or write module:function.")
    agent = _import(module, function, project)
    return lambda _: agent


def _import(module: str, function: str, project: Path) -> Agent:
    for folder in (str(project), str(Path.cwd())):
        if folder not in sys.path:
            sys.path.append(folder)
    try:
        loaded = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise SoclabError(
            f"cannot import the agent's module {module!r}: {type(error).__name__}: {error}"
        ) from None
    try:
        agent = reduce(getattr, function.split("."), loaded)
    except AttributeError:
        public = [name for name, value in vars(loaded).items() if callable(value)]
        raise SoclabError(f"{module}: {unknown('function', function, public)}") from None
    if not callable(agent):
        raise SoclabError(f"{module}:{function} is not a function of (task, tools)")
    return agent


def name_of(agent: object) -> str:
    if isinstance(agent, builtin.BuiltIn):
        return agent.name
    agent = agent.func if isinstance(agent, partial) else agent
    named = agent if hasattr(agent, "__qualname__") else type(agent)
    return f"{named.__module__}:{getattr(named, '__qualname__', '')}"
