"""From the text of `--soclab-agent` to an agent."""

import importlib
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial, reduce
from pathlib import Path

from pytest_soclab.agents import builtin, models, service
from pytest_soclab.agents.options import DEFAULT_TIMEOUT, AgentOptions
from pytest_soclab.agents.play.game import Game
from pytest_soclab.agents.protocol import Agent
from pytest_soclab.agents.replay import is_replay
from pytest_soclab.agents.service.address import is_url
from pytest_soclab.errors import SoclabError, unknown
from pytest_soclab.world.case import Case

Factory = Callable[[Case], Agent]
"""Only a built-in agent is made from the scenario. Any other ignores it."""

PLAY = "play"

_PLAY_TIMEOUT = 4 * 3600.0

_ADAPTERS = {
    "command": "pytest_soclab.agents.command",
}
"""Each has `load(text, options)`, which gives an agent with a `name`, and perhaps a `close`."""


def default_timeout(spec: str | None) -> float:
    return _PLAY_TIMEOUT if spec == PLAY else DEFAULT_TIMEOUT


def load_agent(spec: str, project: Path, options: AgentOptions, cleanup: ExitStack) -> Factory:
    if not models.is_a_model(spec) and (
        options.system_prompt or options.prices or options.model_options
    ):
        raise SoclabError(
            "a system prompt, prices and model options apply only to openai:MODEL, "
            "anthropic:MODEL and model:PROVIDER:NAME"
        )
    if options.standing and not (is_url(spec) or spec.startswith("command:")):
        raise SoclabError("--soclab-mcp-listen applies only to a URL or a command: as the agent")
    if spec in builtin.NAMES:
        return partial(builtin.BuiltIn, spec)
    if spec == PLAY:
        return cleanup.enter_context(closing(Game(options.timeout)))
    if is_url(spec):
        return cleanup.enter_context(closing(service.load(spec, options))).when_ready
    agent = load_outside_agent(spec, project, options, cleanup)
    return lambda _: agent


def load_outside_agent(
    spec: str, project: Path, options: AgentOptions, cleanup: ExitStack
) -> Agent:
    if models.is_a_model(spec):
        return models.load(spec, options)
    if is_url(spec):
        return cleanup.enter_context(closing(service.load(spec, options)))
    if is_replay(spec, project):
        raise SoclabError(f"only pytest plays a stored run, with --soclab-agent={spec}")
    kind, colon, rest = spec.partition(":")
    if colon and kind in _ADAPTERS:
        if not rest.strip():
            raise SoclabError(f"nothing follows {spec!r}. Name the command.")
        adapter: Agent = importlib.import_module(_ADAPTERS[kind]).load(rest, options)
        cleanup.callback(getattr(adapter, "close", lambda: None))
        return adapter
    module, colon, function = spec.rpartition(":")
    if not (colon and module and function):
        near = "" if spec in builtin.NAMES else f"{unknown('agent', spec, builtin.NAMES)} "
        raise SoclabError(
            f"{near}Your own is module:function, model:PROVIDER:NAME, command:LINE or a URL."
        )
    return _import(module, function, project)


def _import(module: str, function: str, project: Path) -> Agent:
    for folder in (str(project), str(Path.cwd())):
        if folder not in sys.path:
            sys.path.append(folder)
    try:
        loaded = importlib.import_module(module)
    except (Exception, SystemExit) as error:
        hint = ". For a bare model, write model:PROVIDER:NAME." if module == "model" else ""
        raise SoclabError(
            f"cannot import the agent's module {module!r}: {type(error).__name__}: {error}{hint}"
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
    if type(agent).__module__.startswith("pytest_soclab.agents."):
        return str(getattr(agent, "name", type(agent).__name__))
    agent = agent.func if isinstance(agent, partial) else agent
    named = agent if hasattr(agent, "__qualname__") else type(agent)
    return f"{named.__module__}:{getattr(named, '__qualname__', '')}"
