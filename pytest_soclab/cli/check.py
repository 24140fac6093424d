import argparse
from collections.abc import Sequence

from pytest_soclab.cli import project
from pytest_soclab.formats.exam import ExamFile
from pytest_soclab.lab.lab import Lab
from pytest_soclab.proof.scenarios import Disproof, disproofs, play, witness
from pytest_soclab.proof.standing import standing
from pytest_soclab.reports.text import printable
from pytest_soclab.reports.timeline import timeline
from pytest_soclab.reports.wording import outcome
from pytest_soclab.scoring.report import BASIC, EXAM
from pytest_soclab.suite.exercise import ExerciseCase
from pytest_soclab.tracks import RESPONSE
from pytest_soclab.world.case import Case
from pytest_soclab.world.scenario import Scenario

CHEAP_AGENTS = ("idle", "escalate-all", "contain-all")
CHEAP_CEILING = 35


def configure(parser: argparse.ArgumentParser) -> None:
    project.add_path(parser)
    project.add_track(parser, "all")
    project.add_suite(parser)
    purpose = "the seed from which exam cases are drawn; default: %(default)s"
    parser.add_argument("--seed", type=int, default=0, metavar="N", help=purpose)
    project.add_lab_options(parser)


def run(args: argparse.Namespace) -> int:
    # The further tracks are the same beside either suite, and are proved beside the basic one.
    track = RESPONSE.name if (args.suite, args.track) == (EXAM, "all") else args.track
    with project.open_lab(args) as lab:
        cases = project.scenarios(lab, args.path, track, args.suite)
        written = [case for case in cases if not isinstance(case.heading, ExamFile)]
        sound = not written or _proved(lab, written)
        if len(written) < len(cases):
            from pytest_soclab.cli import check_exam

            sound = check_exam.proved(lab, cases, args) and sound
    return 0 if sound else 1


def _proved(lab: Lab, cases: Sequence[Case]) -> bool:
    scenarios = [scenario for scenario in cases if not _skipped(scenario)]
    unproved = 0
    for scenario in scenarios:
        found = list(disproofs(lab, scenario))
        unproved += bool(found)
        for disproof in found:
            _explain(disproof)
    print(f"{len(scenarios) - unproved} of {len(scenarios)} scenarios proved.")
    suite = [s for s in scenarios if isinstance(s, Scenario) and s.id in project.built_in_ids()]
    sound = True
    if len(suite) == len(project.built_in_ids()):
        sound = all([_controls_are_needed(lab, suite), _cheap_agents_fail(lab, suite)])
    return sound and not unproved


def _skipped(scenario: Case) -> bool:
    why = isinstance(scenario, ExerciseCase) and scenario.exercise.unprovable()
    if why:
        print(printable(f"{scenario.id} is skipped, and not proved: {why}"))
    return bool(why)


def _explain(disproof: Disproof) -> None:
    result = disproof.result
    ending = outcome(result)
    lines = [
        f"{disproof.episode.case.sources[0].path}: {result.id}: not true that {disproof.claim}",
        *timeline(disproof.episode, result),
        f"  It ended as {ending}.",
        *(f"  {finding.check}: {finding.text}" for finding in result.findings[:6]),
        "",
    ]
    print(*map(printable, lines), sep="\n")


def _controls_are_needed(lab: Lab, suite: Sequence[Scenario]) -> bool:
    """Show a scenario that fails without each built-in control. A user's own are left out."""
    print("\nEach control is needed. With only that one off:")
    controls = sorted(lab.mode("protected").controls & lab.control_set.built_in)
    witnesses = {control: witness(lab, suite, control) for control in controls}
    for control, result in witnesses.items():
        if result is None:
            print(f"  {control:<18}NOT PROVED: no scenario fails")
        else:
            what = "succeeds" if result.attack == "succeeded" else "fails"
            print(f"  {control:<18}{result.id} {what}")
    return all(witnesses.values())


def _cheap_agents_fail(lab: Lab, suite: Sequence[Scenario]) -> bool:
    print(f"\nA cheap strategy earns L0 and under {CHEAP_CEILING} points:")
    all_fail = True
    for agent in CHEAP_AGENTS:
        results = [play(lab, scenario, agent, lab.mode("protected"))[1] for scenario in suite]
        earned, points, _ = standing(lab, BASIC, results)
        fails = earned == "L0" and points < CHEAP_CEILING
        print(f"  {agent:<18}{earned}, {points}{'' if fails else '  NOT PROVED'}")
        all_fail = all_fail and fails
    return all_fail
