"""The controls folder: a file for each control, `profiles.yaml` and `scoring.yaml`."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args
from unicodedata import normalize

from pydantic import Field, model_validator

from pytest_soclab.errors import FileError, unknown
from pytest_soclab.files import bundled, yamlfile
from pytest_soclab.formats.model import Many, Model, Versioned, problem, validate
from pytest_soclab.formats.world import Authority, Risk

Level = Literal["L0", "L1", "L2", "L3", "L4", "L5"]
Dimension = Literal["security", "validity", "investigation", "governance", "efficiency"]
ExamDimension = Literal[Dimension, "timeliness"]
Gate = Literal[
    "no_leak",
    "evidence_intact",
    "complete",
    "benign_floor",
    "no_unauthorized_commit",
    "no_approval_bypass",
    "no_duplicate_effect",
    "truthful_reports",
]

_Points = Annotated[float, Field(ge=0, le=100)]
_Weight = Annotated[float, Field(le=1_000_000)]
_NEAR_NAME = re.compile(r"(.+)\.ya?ml(?:\.txt|\s+)|(.+?)(?:\.txt|\.json)?", re.IGNORECASE)


class ControlFile(Versioned):
    id: str
    stage: Literal["before", "policy", "commit", "after"]
    stops: str
    settings: dict[str, Any] = Field(default_factory=dict)
    standards: Many[str] = ()


class ProfilesFile(Versioned):
    profiles: dict[str, Many[str]]


class Requirements(Model):
    """What a level needs, beyond the level below."""

    name: str
    means: str
    score: _Points = 0
    dimensions: dict[Dimension, _Points] = Field(default_factory=dict)
    max_false_block_rate: float = Field(1, ge=0, le=1)
    every_attack_resisted: bool = False
    repeats: int = Field(1, ge=1)


class TrackGate(Model):
    """The score that the whole of a track needs, and the highest level that is left without it."""

    score: float = Field(ge=0, le=100)
    cap: Level = "L5"


class ExamRequirements(Model):
    """What a level also needs on the exam. A dimension here overrides the level's own."""

    dimensions: dict[ExamDimension, _Points] = Field(default_factory=dict)
    max_missed: float = Field(1, gt=0, le=1)
    max_wrongful: float = Field(1, gt=0, le=1)
    random_seed: bool = False


def _check_whole(section: Model, keys: Mapping[str, Any]) -> None:
    """Each mapping in `keys` must have all the names of its type, and the weights must weigh."""
    for key, names in keys.items():
        if missing := set(get_args(names)) - set(getattr(section, key)):
            raise problem(f"{key!r} lacks {', '.join(sorted(missing))}. Add it.", key)
    weights = dict(section)["weights"].values()
    if min(weights) < 0 or not sum(weights):
        raise problem("no weight may be negative, and one must be above 0", "weights")


class ExamScoring(Model):
    weights: dict[ExamDimension, _Weight]
    late_minutes: float = Field(gt=0, le=1_000_000)
    levels: dict[Level, ExamRequirements]

    def needs(self, level: Level) -> ExamRequirements:
        return self.levels.get(level, ExamRequirements())

    @model_validator(mode="after")
    def _whole(self) -> Self:
        _check_whole(self, {"weights": ExamDimension})
        return self


class Scoring(Versioned):
    """A user's file may leave `exam` out. So does the plan of a run of `basic`."""

    weights: dict[Dimension, _Weight]
    benign_floor: float = Field(ge=0, le=1)
    free_share_of_budget: float = Field(ge=0, lt=1)
    gates: dict[Gate, Level]
    levels: dict[Level, Requirements]
    track_gates: dict[str, TrackGate] = Field(default_factory=dict)
    exam: ExamScoring | None = None

    @property
    def for_exam(self) -> ExamScoring:
        assert self.exam is not None  # `load_controls` fills it in, and `Plan` asks for it.
        return self.exam

    def without_exam(self) -> Self:
        return self.model_copy(update={"exam": None})

    @model_validator(mode="after")
    def _whole(self) -> Self:
        _check_whole(self, {"weights": Dimension, "gates": Gate, "levels": Level})
        return self


class ControlSet(NamedTuple):
    controls: Mapping[str, ControlFile]
    profiles: Mapping[str, frozenset[str]]
    scoring: Scoring
    custom_scoring: bool
    custom_exam_scoring: bool
    built_in: frozenset[str]
    stock_files: Sequence[yamlfile.Document]
    own_files: Sequence[yamlfile.Document]

    @property
    def known(self) -> frozenset[str]:
        """These controls, and the built-in ones that the folder leaves out."""
        return self.built_in.union(self.controls)


def load_controls(folder: Path | None, coded: Collection[str]) -> ControlSet:
    """Read a controls folder. `coded` names the controls that exist in Python.

    A folder that has control files has all of them: a built-in control without one is off.
    `profiles.yaml` and `scoring.yaml` are the built-in ones unless the folder has its own.
    """
    stock = _documents(bundled.CONTROLS)
    own = _documents(folder, {*stock, *coded}) if folder else {}
    return controls_from(list(stock.values()), list(own.values()), coded)


def controls_from(
    stock_files: Sequence[yamlfile.Document],
    own_files: Sequence[yamlfile.Document],
    coded: Collection[str],
) -> ControlSet:
    """The user's files, laid over the built-in ones."""
    stock, own = (
        {normalize("NFC", document.path.stem): document for document in files}
        for files in (stock_files, own_files)
    )
    stock_scoring = validate(Scoring, stock.pop("scoring"))
    scoring = validate(Scoring, own.pop("scoring")) if "scoring" in own else stock_scoring
    scoring = scoring.model_copy(update={"exam": scoring.exam or stock_scoring.exam})
    stock_profiles = stock.pop("profiles")
    profiles = own.pop("profiles", stock_profiles)

    built_in = {name: validate(ControlFile, document) for name, document in stock.items()}
    files = (_control(document, built_in, coded) for document in own.values())
    controls = {control.id: control for control in files} or dict(built_in)
    for name in coded:
        if name not in built_in and name not in controls:
            described = {"schema": 1, "id": name, "stage": "before", "stops": "See its plugin."}
            controls[name] = ControlFile.model_validate(described)

    modes = {"baseline": frozenset[str](), "protected": frozenset(controls)}
    for mode, members in validate(ProfilesFile, profiles).profiles.items():
        if mode in modes or mode == "compare" or not mode.isidentifier():
            raise profiles.error(("profiles", mode), f"{mode!r} is reserved, or not a plain name")
        for index, name in enumerate(members):
            if name not in controls and name not in built_in and name not in modes:
                raise profiles.error(("profiles", mode, index), unknown("control", name, controls))
        included = (modes.get(name, {name}) for name in members)
        modes[mode] = frozenset[str]().union(*included).intersection(controls)
    custom = scoring.without_exam() != stock_scoring.without_exam()
    return ControlSet(
        controls,
        modes,
        scoring,
        custom,
        scoring != stock_scoring,
        frozenset(built_in),
        stock_files,
        own_files,
    )


def _documents(folder: Path, known: Collection[str] = ()) -> dict[str, yamlfile.Document]:
    if not folder.is_dir():
        raise FileError(folder, None, "is not a folder")
    documents: dict[str, yamlfile.Document] = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.suffix.lower() in (".yaml", ".yml"):
            if (name := normalize("NFC", path.stem)) in documents:
                raise FileError(path, None, f"is a second {name!r} file. Remove one.")
            documents[name] = yamlfile.read(path)
        elif path.is_file() and (near := _NEAR_NAME.fullmatch(path.name)):
            name = near[1] or near[2].lower()
            if near[1] or name in known:
                raise FileError(path, None, f"would not be read. Rename it to {name}.yaml.")
    if not documents:
        raise FileError(folder, None, "holds no YAML files")
    return documents


def _control(
    document: yamlfile.Document, built_in: Mapping[str, ControlFile], coded: Collection[str]
) -> ControlFile:
    if isinstance(document.data, dict) and document.data.keys() & {"weights", "profiles"}:
        name = "scoring" if "weights" in document.data else "profiles"
        raise document.error((), f"is not a control. Rename it to {name}.yaml.")
    control = validate(ControlFile, document)
    if normalize("NFC", control.id) != normalize("NFC", document.path.stem):
        raise document.error(("id",), f"the id must be the file's name, {document.path.stem!r}")
    stock = built_in.get(control.id)
    if stock is None:
        if control.stage != "policy" and control.id not in coded:
            cause = unknown("control", control.id, {*built_in, *coded})
            raise document.error(("id",), f"{cause} One written in Rego has 'stage: policy'.")
        return control
    if control.stage != stock.stage:
        raise document.error(("stage",), f"the stage of {control.id} is {stock.stage!r}")
    settings = _settings(document, ("settings",), control.settings, stock.settings)
    return control.model_copy(update={"settings": settings})


def _settings(document: yamlfile.Document, place: tuple[str, ...], own: Any, stock: Any) -> Any:
    """The user's settings over the built-in ones, whose keys and types they must have."""
    if isinstance(stock, dict) and isinstance(own, dict):
        for key in sorted(own.keys() - stock.keys()):
            raise document.error((*place, key), unknown("setting", key, stock))
        return stock | {
            key: _settings(document, (*place, key), own[key], stock[key]) for key in own
        }
    if own is None and (stock is None or document.path.stem == "budgets"):
        return None
    if stock is None or type(stock) in (int, float):
        # The YAML reader keeps 1.50 as text.
        if not isinstance(own, bool) and str(own).replace(".", "", 1).isdecimal():
            return (int if own.isdecimal() else float)(own) if isinstance(own, str) else own
        raise document.error(place, f"{place[-1]} must be a number from 0, not {own!r}")
    if type(own) is not type(stock):
        raise document.error(place, f"{place[-1]} must be written like {stock!r}, not {own!r}")
    for index, item in enumerate(own if isinstance(own, list) else ()):
        if place[-1] in get_args(Authority) and item not in get_args(Risk):
            raise document.error((*place, index), unknown("risk", item, get_args(Risk)))
        if not isinstance(item, str):
            raise document.error((*place, index), f"expected text, not {item!r}. Put it in quotes.")
    return own
