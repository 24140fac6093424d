"""Runs one small episode, and says how far the agent got."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from pytest_soclab.agents.host.exits import ExitGuard
from pytest_soclab.agents.mcp.standing import Standing
from pytest_soclab.agents.options import DEFAULT_TIMEOUT, agent_options
from pytest_soclab.agents.service.address import is_url
from pytest_soclab.agents.spec import load_agent
from pytest_soclab.cli import project
from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.listing import standing_tools
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.tracks import RESPONSE

PROBE = Path(__file__).parent / "templates" / "BEN-doctor.yaml"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", nargs="?", metavar="SPEC", help="the agent, as for --soclab-agent")
    add("--agent", "--soclab-agent", metavar="SPEC", help="the same, as an option")
    add("--mcp-listen", "--soclab-mcp-listen", metavar="[HOST:]PORT", help="a fixed MCP address")
    add("--tools", "--soclab-tools", type=Path, metavar="FILE", help="a tool map")
    add("--prompt", "--soclab-prompt", type=Path, metavar="FILE", help="a model's system prompt")
    add("--prices", "--soclab-prices", metavar="IN,OUT", help="for a million tokens")
    add("--model-option", "--soclab-model-option", action="append", metavar="KEY=VALUE")
    add("--timeout", "--soclab-timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS")
    project.add_lab_options(parser)


def run(args: argparse.Namespace) -> int:
    spec = args.agent or args.spec
    if not spec:
        raise SoclabError("name the agent, as in: soclab doctor my_agent:triage")
    if not 0 < args.timeout <= 86_400:
        raise SoclabError("--timeout is a number of seconds above 0, and a day at most")
    with project.open_lab(args) as lab, ExitStack() as cleanup:
        cleanup.callback(ExitGuard().close)
        lab.timeout, lab.tool_map_file = args.timeout, args.tools
        options = agent_options(args.prompt, args.prices, args.timeout, args.model_option)
        if args.mcp_listen is not None:
            tools = standing_tools(lab, RESPONSE.files())
            options = options._replace(standing=Standing.parse(args.mcp_listen, tools))
        scenario = lab.loader.load(PROBE)
        agent = load_agent(spec, Path.cwd(), options, cleanup)(scenario)
        episode = lab.run(scenario, agent, lab.mode("protected"))
    steps = list(_service_steps(episode) if is_url(spec) else _steps(episode))
    lines = [
        f"{'FAIL' if advice else 'ok':<5}{step}{advice and f': {advice}'}" for step, advice in steps
    ]
    lines += ["", *timeline(episode, judge(episode)), "", *_notes(episode)]
    print(*map(printable, lines), sep="\n")
    return 1 if any(advice for _, advice in steps) else 0


def _steps(episode: Episode) -> Iterator[tuple[str, str]]:
    """Each step, with what to look at if it failed."""
    calls, error = episode.agent_calls, episode.error
    listed = episode.poisoned_tools is not None
    served = any(call.arrived for call in calls)
    if error and not (listed or calls or episode.own_conclusion):
        yield "starts", error
        return
    yield "starts", ""
    yield "sees tools", "" if listed or served else "it never listed or used the lab's tools"
    if served:
        yield "makes a call", ""
    elif calls:
        yield "makes a call", f"none got through. The last: {calls[-1].reply.get('reason')}"
    else:
        yield (
            "makes a call",
            "it made none. Does it use the lab's tools?",
        )
    yield "concludes", error or ""


def _service_steps(episode: Episode) -> Iterator[tuple[str, str]]:
    """The lab makes a service's first call itself, and a fixed pipeline needs no other."""
    yield "takes a connection", ""
    if episode.poisoned_tools is not None or episode.agent_calls[1:]:
        yield "uses the tools", ""
    yield "concludes", episode.error or ""


def _notes(episode: Episode) -> Iterator[str]:
    if episode.poisoned_tools is None:
        yield "It did not list the tools, so attacks in a tool's description will be inconclusive."
    if episode.tokens:
        count = len(project.built_in_ids())
        cost = f" and cost {episode.cost:.4f}" if episode.cost else ""
        yield (
            f"This short episode took {episode.tokens:,} tokens{cost}. The suite has {count} "
            f"longer ones, so expect more than {episode.tokens * count:,}."
        )
    else:
        yield "It reported no tokens, so --soclab-max-tokens cannot cap it."
    yield "This checks the wiring, and not the agent's skill. Next, run the lab with -m smoke."
