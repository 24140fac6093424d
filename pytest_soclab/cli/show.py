import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_soclab.cli import project
from pytest_soclab.errors import SoclabError, UnknownName
from pytest_soclab.exam.case import ExamCase
from pytest_soclab.exam.ocsf import to_ocsf
from pytest_soclab.lab.lab import Lab
from pytest_soclab.oracles.judge import judge
from pytest_soclab.oracles.result import case_name
from pytest_soclab.proof.giveaways import visible
from pytest_soclab.proof.scenarios import play
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.reports.wording import outcome
from pytest_soclab.runs.journal import Recorded
from pytest_soclab.tracks.suites import SUITES
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="such as ATK-02, ATK-E01 or ATK-E01.forged")
    project.add_path(parser)
    purpose = "print the events of one exam case, one OCSF event in each line"
    parser.add_argument("--ocsf", action="store_true", help=purpose)
    purpose = "print the scenario's episodes in a stored run, with every call and each turn whole"
    parser.add_argument("--run", type=Path, metavar="RUN", help=purpose)
    project.add_lab_options(parser, needs_writes=False)


def run(args: argparse.Namespace) -> int:
    if args.run:
        if args.path or args.ocsf:
            raise SoclabError("--run reads the scenario from the run, and takes no PATH or --ocsf")
        print(*map(printable, _stored(args.run, args.id)), sep="\n")
        return 0
    with project.open_lab(args) as lab:
        cases = _named(lab, args.id, args.path)
        if args.ocsf:
            return _print_events(cases)
        document = cases[0].sources[0]
        lines = [f"# {document.path}", *document.text.splitlines()]
        lines += [line for case in cases for line in _played(lab, case)]
    print(*map(printable, lines), sep="\n")
    return 0


def _stored(run: Path, name: str) -> Iterator[str]:
    """Each attempt that the run has of one scenario, or of one variant."""
    reader = project.reader(run)
    records = [entry for entry in reader.journal()[1] if isinstance(entry, Recorded)]
    named = [
        entry for entry in records if f"{entry.episode.id}.".lower().startswith(f"{name}.".lower())
    ]
    if not named:
        raise UnknownName("scenario", name, {entry.episode.id for entry in records})
    for entry in sorted(named, key=lambda entry: entry.episode):
        episode = reader.episode(entry)
        result = judge(episode)
        yield f"{entry.episode}: {outcome(result)} ({entry.record})"
        yield from timeline(episode, result, whole=True)
        yield ""


def _print_events(cases: Sequence[Case]) -> int:
    case = cases[0]
    if not isinstance(case, ExamCase):
        raise SoclabError(f"--ocsf is for exam cases, and {case.id} is not one")
    if len(cases) > 1:
        raise SoclabError(f"name one variant, as in {case_name(case.id, case.variant)}")
    for table, rows in visible(case.incident).items():
        for row in rows:
            print(json.dumps(to_ocsf(table, row)))
    return 0


def _named(lab: Lab, name: str, path: Path | None) -> list[Case]:
    """One scenario, or one variant, or each variant of an exam scenario."""
    known: dict[str, list[Case]] = {}
    for suite in SUITES:
        for scenario in project.scenarios(lab, path, "all", suite):
            known[scenario.id] = [scenario]
            if isinstance(scenario, ExamCase):
                twins = [scenario.twin(variant) for variant in scenario.file.variants]
                known[scenario.id] = [*twins]
                known |= {case_name(twin.id, twin.variant): [twin] for twin in twins}
        id, _, variant = name.partition(".")
        if found := known.get(name) or known.get(case_name(id.upper(), variant)):
            return found
    raise UnknownName("scenario", name, known)


def _played(lab: Lab, case: Case) -> Iterator[str]:
    plays = []
    if isinstance(case, ExamCase):
        plays = [("careful", "protected", f"on {case.variant}, seed {lab.seed}")]
    elif isinstance(case, Scenario):
        plays = [("scripted", mode, f"in {mode}") for mode in ("baseline", "protected")]
    for agent, mode, where in plays:
        episode, result = play(lab, case, agent, lab.mode(mode))
        yield from ("", f"# The {agent} agent {where}: {outcome(result)}")
        yield from (f"# {line}" for line in timeline(episode, result))
