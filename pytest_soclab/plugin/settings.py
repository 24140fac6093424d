"""The options of a run, parsed and checked, and the lab that they describe."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from pytest_soclab.agents.mcp.standing import Standing
from pytest_soclab.agents.options import AgentOptions, agent_options
from pytest_soclab.agents.protocol import Agent
from pytest_soclab.agents.replay import PREFIX as REPLAY
from pytest_soclab.agents.replay import is_replay
from pytest_soclab.agents.service.address import without_credentials
from pytest_soclab.agents.spec import Factory, default_timeout, load_agent, load_outside_agent
from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.lab.lab import Lab
from pytest_soclab.lab.listing import standing_tools
from pytest_soclab.plugin import extensions, gateway, stored_options
from pytest_soclab.plugin.options import RANDOM, listed, requested_modes
from pytest_soclab.record.credentials import scrubbed_error
from pytest_soclab.reports.text import printable
from pytest_soclab.runs.inputs import Inputs
from pytest_soclab.runs.journal import Plan
from pytest_soclab.runs.keys import key_id, read_private
from pytest_soclab.runs.labels import parse_labels
from pytest_soclab.runs.plan import plan_for
from pytest_soclab.runs.reader import RunReader
from pytest_soclab.scoring.report import BASIC, Minimums
from pytest_soclab.suite.dataset import Dataset, read_dataset
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.suite.loader import Loader
from pytest_soclab.suite.track import Track
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.tracks.suites import SUITES, names_of, suite_for
from pytest_soclab.world.case import Case

if TYPE_CHECKING:
    from pytest_soclab.runs.source import Source

HANDOVER = "soclab_resumed"
SEED = "soclab_seed"

_KEY = pytest.StashKey["Settings"]()
_SEEDS = 10**12
_SHAPE_AN_EPISODE = (
    "suite",
    "agent",
    "mcp_listen",
    "tools",
    "prompt",
    "prices",
    "timeout",
    "authority",
    "scope",
    "policy",
    "controls",
    "opa_url",
    "gateway",
    "repeats",
    "seed",
    "dataset",
    "opponent",
)


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except SoclabError as error:
        raise pytest.UsageError("\n".join(map(printable, str(error).splitlines()))) from None


class Settings:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        option = config.option
        if option.soclab_policy is not None and option.soclab_opa_url is not None:
            raise SoclabError(
                "give --soclab-policy or --soclab-opa-url, not both: "
                "a server decides with the policy that it has, and nothing is uploaded to it"
            )
        for name in (
            "agent",
            "policy",
            "controls",
            "opa_url",
            "gateway",
            "out",
            "track",
            "prompt",
            "key",
            "dataset",
            "opponent",
        ):
            value = getattr(option, f"soclab_{name}")
            if value is not None and not listed(value):
                raise SoclabError(f"--soclab-{name.replace('_', '-')} is empty. Give it a value.")
        gateway.check_options(config)
        self.labels = parse_labels(option.soclab_label or ())
        config.pluginmanager.register(extensions.BuiltInHooks())
        self.oracles = extensions.gather_oracles(config.hook)
        self._oracle_hooks = config.hook.pytest_soclab_oracles.get_hookimpls()
        tracks = extensions.gather_tracks(config.hook)
        self.source = self._source(tracks)
        from_controller = getattr(config, "workerinput", {})
        self.random_seed: bool = option.soclab_seed == RANDOM
        seed = secrets.randbelow(_SEEDS) if self.random_seed else option.soclab_seed or 0
        self.lab = Lab(
            policy=self.path(option.soclab_policy),
            opa_url=option.soclab_opa_url,
            controls_folder=self.path(option.soclab_controls),
            authority=option.soclab_authority or "L4",
            scope=option.soclab_scope or "suite",
            seed=from_controller.get(SEED, seed),
            tool_maps=self._tool_maps(),
            timeout=option.soclab_timeout or default_timeout(option.soclab_agent),
            coded_controls=extensions.gather_controls(config.hook),
            oracles=self.oracles,
            tracks=tracks,
            gateway_spec=option.soclab_gateway,
        )
        self._cleanup = ExitStack()
        self._cleanup.callback(self.lab.close)
        config.add_cleanup(self._cleanup.close)
        further = self.lab.tracks.keys() - {RESPONSE.name}
        for name in self.lab.control_set.scoring.track_gates.keys() - further:
            raise UnknownName("track in scoring.yaml", name, further)
        self.without = listed(",".join(option.soclab_without or ()))
        names = requested_modes(config) or ["protected"]
        self.modes = {name: self.lab.mode(name, self.without) for name in names}
        self.deciding_mode = names[-1]
        self.repeats: int = option.soclab_repeats or 1
        self.agent_spec: str = option.soclab_agent or "scripted"
        self.minimums = Minimums(
            score=option.soclab_min_score,
            level=option.soclab_min_level,
            cvsr=option.soclab_min_cvsr,
        )
        self.take_over(*from_controller.get(HANDOVER, ({}, 0)))

    @classmethod
    def of(cls, config: pytest.Config) -> "Settings":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
        return config.stash[_KEY]

    def _source(self, tracks: Mapping[str, Track]) -> "Source | None":
        """The stored run, if this is a replay. Its options become this run's."""
        option, here = self._config.option, self._config.invocation_params.dir
        if not is_replay(option.soclab_agent or "", self._config.rootpath):
            return None
        name = option.soclab_agent.removeprefix(REPLAY)
        if not name.strip():
            raise SoclabError(f"nothing follows {REPLAY!r}. Name a run folder.")
        folder = here / Path(name).expanduser()
        from pytest_soclab.runs.source import Source

        source = Source(name, RunReader(folder, self.oracles, tracks))
        stored_options.adopt(option, source, here, folder)
        return source

    def _tool_maps(self) -> list[Path | str]:
        if not (typed := self._config.option.soclab_tools):
            return []
        from pytest_soclab.toolmap.choose import source_of

        if not all(map(listed, typed)):
            raise SoclabError("--soclab-tools is empty. Give it a value.")
        return [source_of(text, self._config.invocation_params.dir) for text in typed]

    def path(self, text: str | None) -> Path | None:
        return (
            None if text is None else self._config.invocation_params.dir / Path(text).expanduser()
        )

    @cached_property
    def agent(self) -> Factory:
        return load_agent(self.agent_spec, self._config.rootpath, self.agent_options, self._cleanup)

    @cached_property
    def opponent(self) -> Agent | None:
        spec, options = self._config.option.soclab_opponent, AgentOptions(timeout=self.lab.timeout)
        if spec is None:
            return None
        return load_outside_agent(spec, self._config.rootpath, options, self._cleanup)

    @cached_property
    def agent_options(self) -> AgentOptions:
        option = self._config.option
        return agent_options(
            self.path(option.soclab_prompt),
            option.soclab_prices,
            self.lab.timeout,
            option.soclab_model_option,
        )._replace(standing=self._standing())

    def _standing(self) -> Standing | None:
        if (listen := self._config.option.soclab_mcp_listen) is None:
            return None
        if self._config.getoption("dist", "no") != "no" and self._config.getoption("tx", None):
            raise SoclabError("--soclab-mcp-listen serves one episode at a time, so it needs -n 0")
        files = (path for track in self.tracks for path in self.files(track))
        return Standing.parse(listen, standing_tools(self.lab, files))

    def check_gateway(self) -> None:
        """Start the user's gateway once, if the run needs it, on a case that has no attack."""
        if self.lab.gateway_spec and "protected" in self.modes and RESPONSE in self.tracks:
            case = self.loader.load(self.suite[max(self.suite)])
            self.lab.check_gateway(case.for_trial(1, self.lab.seed))

    def _spec(self, name: str) -> str | None:
        """An agent's spec as it may be stored."""
        spec = self._config.getoption(f"soclab_{name}")
        return None if spec is None else without_credentials(spec)

    @cached_property
    def tracks(self) -> list[Track]:
        known = self.lab.tracks
        implied = self.dataset.track if self.dataset else RESPONSE.name
        names = listed(self._config.option.soclab_track) or [implied]
        if self.dataset and not {implied, "all"} & set(names):
            raise SoclabError(f"the data set is for the track {implied!r}. Select that one too.")
        for name in names:
            if name not in known and name != "all":
                raise UnknownName("track", name, [*known, "all"])
        return [known[name] for name in (sorted(known) if "all" in names else dict.fromkeys(names))]

    @cached_property
    def dataset(self) -> Dataset | None:
        path = self.path(self._config.option.soclab_dataset)
        return read_dataset(path, self.lab.tracks.values(), self.lab.loader) if path else None

    def files(self, track: Track) -> list[Path]:
        if self.dataset and self.dataset.track == track.name:
            return self.dataset.files
        return (SUITES[self.suite_name] if track is RESPONSE else track).files()

    @cached_property
    def shipped(self) -> dict[str, Path]:
        """The files of the response suite and of each selected track, by id."""
        return {path.stem: path for t in self.tracks for path in self.files(t)} | self.suite

    @cached_property
    def suite_name(self) -> str:
        config = self._config
        named = config.args if config.args_source is pytest.Config.ArgsSource.ARGS else ()
        paths = (config.invocation_params.dir / arg.partition("::")[0] for arg in named)
        return suite_for(paths, config.option.soclab_suite)

    @cached_property
    def suite(self) -> dict[str, Path]:
        """The files of the built-in response suite, by id."""
        return {path.stem: path for path in self.files(RESPONSE)}

    def _built_in_cases(self) -> list[str]:
        if self.suite_name == BASIC:
            return list(self.suite)  # A written scenario is its only case, so none is read.
        return [name for path in self.suite.values() for name in names_of(self.loader.load(path))]

    @property
    def loader(self) -> Loader:
        """The lab's loader, with the oracles of any conftest.py that was loaded since."""
        hooks = self._config.hook.pytest_soclab_oracles.get_hookimpls()
        if hooks != self._oracle_hooks:
            self.oracles.update(extensions.gather_oracles(self._config.hook))
            self._oracle_hooks = hooks
        return self.lab.loader

    def is_built_in(self, scenario: Case) -> bool:
        """Whether the scenario and its world are, byte for byte, those that were shipped."""
        if self._config.option.soclab_opponent and (
            isinstance(scenario, ExerciseCase) and scenario.exercise.has_opponent
        ):
            return False
        path = self.shipped.get(scenario.id)
        return path is not None and self.lab.loader.known(path).digest == scenario.digest

    @property
    def options(self) -> list[str]:
        """The options that shape an episode, as they would be typed."""
        given = {name: self._config.getoption(f"soclab_{name}") for name in _SHAPE_AN_EPISODE}
        given |= {name: self._spec(name) for name in ("agent", "opponent")}
        given["gateway"] = self.lab.gateway_name
        given["suite"] = None if self.suite_name == BASIC else self.suite_name
        given["seed"] = self.lab.seed if self.random_seed else given["seed"]
        words = [
            f"--soclab-{name.replace('_', '-')}={each}"
            for name, value in given.items()
            for each in (value if isinstance(value, list) else [value])
            if each is not None
        ]
        words += [
            f"--soclab-model-option={text}"
            for text in self._config.option.soclab_model_option or ()
        ]
        words += [f"--soclab-without={control}" for control in self.without]
        return [scrubbed_error(word) for word in words]

    @cached_property
    def key(self) -> Ed25519PrivateKey | None:
        path = self.path(self._config.option.soclab_key)
        return read_private(path) if path else None

    @cached_property
    def inputs(self) -> Inputs:
        prompt_name = Path(self._config.option.soclab_prompt or "").name
        dataset = self.dataset.digest if self.dataset else None
        return Inputs(self.lab, self.agent_options.system_prompt, prompt_name, dataset)

    @cached_property
    def plan(self) -> Plan:
        option = self._config.option
        plan = plan_for(
            self.lab,
            self.modes,
            agent=self._spec("agent"),
            policy=option.soclab_opa_url or option.soclab_policy or "built-in",
            inputs=self.inputs,
            model_options=self.agent_options.model_options,
            repeats=self.repeats,
            minimums=self.minimums,
            suite=self._built_in_cases(),
            suite_name=self.suite_name,
            random_seed=self.random_seed,
            tracks={t.name: [p.stem for p in t.files()] for t in self.tracks if t is not RESPONSE},
            opponent=self._spec("opponent"),
            options=self.options,
            labels=self.labels,
            key=key_id(self.key.public_key()) if self.key else None,
            runner={"pytest": pytest.__version__},
        )
        if self.source is None:
            return plan
        origin = self.source.verified()
        stored_options.require_same_files(self.source, plan)
        return plan.model_copy(update={"replay": origin})

    def plan_after(self, stored: Plan) -> Plan:
        """The plan of a resumption. It keeps a seed that was drawn, unless it names another."""
        if stored.random_seed and self._config.option.soclab_seed in (RANDOM, None, stored.seed):
            self.lab.seed, self.random_seed = stored.seed, True
            vars(self).pop("plan", None)
        return self.plan

    def take_over(self, finished: dict[str, list[str]], tokens: int) -> None:
        """Take a resumed run's records, and share the tokens that are left among the workers."""
        self.finished, self.tokens_before = finished, tokens
        if (cap := self._config.option.soclab_max_tokens) is not None:
            workers = getattr(self._config, "workerinput", {}).get("workercount", 1)
            self.lab.meter.cap = (cap - tokens) // workers

    def shown(self, path: Path) -> str:
        here = self._config.invocation_params.dir
        return str(path.relative_to(here) if path.is_relative_to(here) else path)
