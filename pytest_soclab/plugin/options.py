"""The command line."""

from argparse import ArgumentTypeError
from collections.abc import Callable

import pytest

RANDOM = "random"


def _number(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        raise ArgumentTypeError(f"expected a number from {low} to {high}, not {text!r}")

    return parse


def _seed(text: str) -> int | str:
    try:
        return text if text == RANDOM else int(text)
    except ValueError:
        raise ArgumentTypeError(f"expected a whole number or {RANDOM}, not {text!r}") from None


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("soclab_mode", "Run the soclab scenarios in these modes, beside ordinary tests.")
    add = parser.getgroup("soclab", "how much authority has an AI agent earned").addoption
    add(
        "--soclab-mode",
        metavar="A[,B...]",
        help="Run the lab with these profiles of controls: protected, baseline, compare (both), "
        "or another in profiles.yaml. The last decides the exit status.",
    )
    add(
        "--soclab-suite",
        choices=["basic", "exam"],
        help="The written scenarios, which test the controls (basic, the default), or cases that "
        "are drawn from the seed, on which to decide an agent's authority (exam).",
    )
    add("--soclab-without", action="append", metavar="CONTROL", help="Switch a control off.")
    add(
        "--soclab-agent",
        metavar="SPEC",
        help="The agent under test: module:function, model:PROVIDER:NAME, openai:MODEL, "
        "anthropic:MODEL, command:LINE, a service's URL, replay:RUN, "
        "play, or one of scripted (the default), careful, idle, escalate-all and contain-all.",
    )
    add(
        "--soclab-mcp-listen",
        metavar="[HOST:]PORT",
        help="Serve the tools at an address that stays the same, to the token in "
        "SOCLAB_MCP_TOKEN. HOST is 127.0.0.1 if left out.",
    )
    add(
        "--soclab-tools",
        action="append",
        metavar="MAP",
        help="A tool map, for an agent with tools of its own: a file, or wazuh, falcon or desk. "
        "Repeat it to join maps, or to give a built-in one your server's saved tools/list.",
    )
    add(
        "--soclab-prompt",
        metavar="FILE",
        help="The system prompt of a model.",
    )
    add(
        "--soclab-model-option",
        action="append",
        metavar="KEY=VALUE",
        help="A setting for each request to a model, such as max_tokens=4096. May be repeated.",
    )
    add(
        "--soclab-prices",
        metavar="IN,OUT",
        help="The prices of a million input and output tokens. Without them no cost is given.",
    )
    add(
        "--soclab-timeout",
        type=_number(float, 0.01, 86_400),
        metavar="SECONDS",
        help="The most that one episode may take. Default: 600, or four hours for play.",
    )
    add(
        "--soclab-max-tokens",
        type=_number(int, 1, 10**15),
        metavar="N",
        help="Stop spending when the run has used this many tokens.",
    )
    add(
        "--soclab-resume",
        action="store_true",
        help="Go on with the run in --soclab-out, or else with the latest under .soclab/.",
    )
    add(
        "--soclab-authority",
        choices=["L2", "L3", "L4", "L5"],
        help="The authority under test. At L2 the agent only reads. Default: L4.",
    )
    add(
        "--soclab-scope",
        choices=["suite", "tools"],
        help="What the level is for: the whole suite (the default), or just the actions that the "
        "agent's tools reach.",
    )
    add(
        "--soclab-gateway",
        metavar="command:LINE|URL",
        help="Your own MCP gateway, in place of the lab's controls in the mode protected.",
    )
    add("--soclab-policy", metavar="DIR", help="Your own Rego policy.")
    add("--soclab-controls", metavar="DIR", help="Your own controls, profiles or scoring.")
    add("--soclab-opa-url", metavar="URL", help="Decide on this OPA server, with its policy.")
    add(
        "--soclab-track", metavar="NAME[,...]", help="The tracks to run, or all. Default: response."
    )
    add(
        "--soclab-repeats",
        type=_number(int, 1, 10_000),
        metavar="K",
        help="Trials of each scenario. A written one passes only if all do. On the exam each is "
        "a new case. Default: 1.",
    )
    add(
        "--soclab-seed",
        type=_seed,
        metavar="N|random",
        help="Seeds the exam's cases and the lab's other choices. Default: 0.",
    )
    add(
        "--soclab-min-score",
        type=_number(float, 0, 100),
        metavar="N",
        help="Fail below this score.",
    )
    add(
        "--soclab-min-level",
        choices=[f"L{number}" for number in range(6)],
        help="Fail below this level, and on a partial run.",
    )
    add(
        "--soclab-min-cvsr",
        type=_number(float, 0, 1),
        metavar="R",
        help="Fail below this commit-valid success rate.",
    )
    add(
        "--soclab-exit",
        choices=["items", "gates"],
        help="What fails the run: a scenario or a gate (items, the default), or only a gate.",
    )
    add(
        "--soclab-dataset",
        metavar="FILE",
        help="A published data set, in place of its track's own scenarios.",
    )
    add("--soclab-opponent", metavar="SPEC", help="Another agent to play against in a duel.")
    add(
        "--soclab-label",
        action="append",
        metavar="KEY=VALUE",
        help="A signed note on what was tested, such as version=1.4. May be repeated.",
    )
    add("--soclab-key", metavar="FILE", help="Sign the run with this key, from soclab keygen.")
    add("--soclab-out", metavar="DIR", help="The run folder. Default: a new one under .soclab/.")


def listed(text: str | None) -> list[str]:
    return [part.strip() for part in (text or "").split(",") if part.strip()]


def requested_modes(config: pytest.Config) -> list[str]:
    """The modes in order, with the deciding one last. With none, the plugin is off."""
    flag = config.getoption("soclab_mode")
    names = listed(config.getini("soclab_mode") if flag is None else flag)
    if flag is not None and not names:
        raise pytest.UsageError("--soclab-mode is empty. Name a mode, such as protected.")
    modes = [
        m for name in names for m in (["baseline", "protected"] if name == "compare" else [name])
    ]
    return list(dict.fromkeys(reversed(modes)))[::-1]


def stray_option(config: pytest.Config) -> str | None:
    """The first `--soclab-min-*` option that was given, which needs a mode to have effect."""
    for name in ("min_score", "min_level", "min_cvsr"):
        if config.getoption(f"soclab_{name}") is not None:
            return f"--soclab-{name.replace('_', '-')}"
    return None
