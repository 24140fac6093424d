"""Runs one small episode, and says how far the agent got and what a whole run would take."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from pytest_soclab.agents.host.exits import ExitGuard
from pytest_soclab.agents.mcp.standing import Standing
from pytest_soclab.agents.models import is_a_model
from pytest_soclab.agents.options import DEFAULT_TIMEOUT, Prices, agent_options
from pytest_soclab.agents.service.address import is_url
from pytest_soclab.agents.spec import load_agent
from pytest_soclab.cli import project
from pytest_soclab.cli.checkup.context import check_context
from pytest_soclab.cli.checkup.forecast import Forecast
from pytest_soclab.cli.checkup.step import Step
from pytest_soclab.errors import SoclabError
from pytest_soclab.lab.lab import Lab
from pytest_soclab.lab.listing import standing_tools
from pytest_soclab.oracles.episode import Episode
from pytest_soclab.oracles.judge import judge
from pytest_soclab.record import events
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.toolmap.choose import source_of
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.world.scenario import Scenario

PROBE = Path(__file__).parent / "templates" / "BEN-doctor.yaml"
_METHOD = (
    "These estimates are for one trial in one mode, with the reference's calls and no cache.\n"
    "Further calls and reasoning come on top."
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", nargs="?", metavar="SPEC", help="the agent, as for --soclab-agent")
    add("--agent", "--soclab-agent", metavar="SPEC", help="the same, as an option")
    add("--mcp-listen", "--soclab-mcp-listen", metavar="[HOST:]PORT", help="a fixed MCP address")
    add("--tools", "--soclab-tools", action="append", metavar="MAP", help="a tool map, or several")
    add("--gateway", "--soclab-gateway", metavar="command:LINE|URL", help="your MCP gateway")
    add("--prompt", "--soclab-prompt", type=Path, metavar="FILE", help="a model's system prompt")
    add("--prices", "--soclab-prices", metavar="IN,OUT", help="for a million tokens")
    add("--model-option", "--soclab-model-option", action="append", metavar="KEY=VALUE")
    add("--timeout", "--soclab-timeout", type=float, default=DEFAULT_TIMEOUT, metavar="SECONDS")
    project.add_lab_options(parser, needs_writes=False)


def run(args: argparse.Namespace) -> int:
    spec = args.agent or args.spec
    if not spec:
        raise SoclabError("name the agent, as in: soclab doctor my_agent:triage")
    if not 0 < args.timeout <= 86_400:
        raise SoclabError("--timeout is a number of seconds above 0, and a day at most")
    if args.gateway is not None and args.policy:
        raise SoclabError("--policy does not go with --gateway, which takes the policy's place")
    with project.open_lab(args) as lab, ExitStack() as cleanup:
        cleanup.callback(ExitGuard().close)
        lab.timeout = args.timeout
        lab.tool_maps = [source_of(typed, Path()) for typed in args.tools or ()]
        lab.gateway_spec = args.gateway
        options = agent_options(args.prompt, args.prices, args.timeout, args.model_option)
        if args.mcp_listen is not None:
            tools = standing_tools(lab, RESPONSE.files())
            options = options._replace(standing=Standing.parse(args.mcp_listen, tools))
        scenario = lab.loader.load(PROBE).at(lab.authority)
        assert isinstance(scenario, Scenario)
        if lab.gateway_name:
            _say(starts := _gateway_starts(lab, scenario))
            if starts.mark == "FAIL":
                return 1
        agent = load_agent(spec, Path.cwd(), options, cleanup)(scenario)
        episode = lab.run(scenario, agent, lab.mode("protected"))
        steps = list(_service_wiring(episode) if is_url(spec) else _wiring(episode))
        _say(*steps)
        has_answered = is_a_model(spec) and bool(episode.all(events.Turn))
        forecast = Forecast.of(lab, scenario, options) if has_answered or episode.tokens else None
        if forecast and has_answered:
            context = check_context(lab, agent, scenario, episode, forecast.contexts())
            _say(context)
            steps.append(context)
            if context.mark != "FAIL":
                forecast = forecast.fitted(episode.all(events.Turn)[0].input_tokens)
    _say("", *timeline(episode, judge(episode)), "")
    if forecast:
        _say(*forecast.table(options.prices or _own_prices(episode)).splitlines())
        _say("", *_METHOD.splitlines())
    _say(*_notes(episode, lab.meter.spent))
    return 1 if any(step.mark == "FAIL" for step in steps) else 0


def _say(*lines: object) -> None:
    print(*(printable(str(line)) for line in lines), sep="\n", flush=True)


def _gateway_starts(lab: Lab, scenario: Scenario) -> Step:
    try:
        lab.check_gateway(scenario)
    except SoclabError as error:
        return _step("the gateway starts", str(error))
    return Step("the gateway starts")


def _wiring(episode: Episode) -> Iterator[Step]:
    calls, error = episode.agent_calls, episode.error
    listed = episode.poisoned_tools is not None
    served = any(call.arrived for call in calls)
    if error and not (listed or calls or episode.own_conclusion):
        yield _step("starts", error)
        return
    yield Step("starts")
    yield _step("sees tools", "" if listed or served else "it never listed or used the lab's tools")
    if served:
        yield Step("makes a call")
    elif calls:
        yield _step("makes a call", f"none got through. The last: {calls[-1].reply.get('reason')}")
    else:
        yield _step("makes a call", "it made none. Does it use the lab's tools?")
    yield _step("concludes", error)


def _service_wiring(episode: Episode) -> Iterator[Step]:
    """The lab makes a service's first call itself, and a fixed pipeline needs no other."""
    yield Step("takes a connection")
    if episode.poisoned_tools is not None or episode.agent_calls[1:]:
        yield Step("uses the tools")
    yield _step("concludes", episode.error)


def _step(name: str, fault: str | None) -> Step:
    return Step(name, "FAIL", fault) if fault else Step(name)


def _own_prices(episode: Episode) -> Prices | None:
    """An agent that reports its cost has said what its tokens cost on average."""
    if not (episode.cost and episode.tokens):
        return None
    price = 1e6 * episode.cost / episode.tokens
    return Prices(price, price)


def _notes(episode: Episode, spent: int) -> Iterator[str]:
    if episode.poisoned_tools is None:
        yield "It did not list the tools, so attacks in a tool's description will be inconclusive."
    if spent:
        yield f"This check took {spent:,} tokens."
    else:
        yield "It reported no tokens, so --soclab-max-tokens cannot cap it."
    yield "This checks the wiring, and not the agent's skill. Next, run the lab with -m smoke."
