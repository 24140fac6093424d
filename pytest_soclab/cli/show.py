import argparse

from pytest_soclab.cli import project
from pytest_soclab.errors import UnknownName
from pytest_soclab.proof.scenarios import play
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.world.scenario import Scenario


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="such as ATK-02")
    project.add_path(parser)
    project.add_lab_options(parser)


def run(args: argparse.Namespace) -> int:
    with project.open_lab(args) as lab:
        known = {scenario.id: scenario for scenario in project.scenarios(lab, args.path, "all")}
        scenario = known.get(args.id) or known.get(args.id.upper())
        if scenario is None:
            raise UnknownName("scenario", args.id, known)
        document = scenario.sources[0]
        lines = [f"# {document.path}", *document.text.splitlines()]
        for mode in ("baseline", "protected") if isinstance(scenario, Scenario) else ():
            episode, result = play(lab, scenario, "scripted", lab.mode(mode))
            attack = f", attack {result.attack}" if result.attack else ""
            heading = f"# The scripted agent in {mode}: {result.status}{attack}"
            lines += ["", heading, *(f"# {line}" for line in timeline(episode, result))]
    print(*map(printable, lines), sep="\n")
    return 0
